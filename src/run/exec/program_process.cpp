#include "run/exec/program_process.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "base/io/output_file.hpp"
#include "base/limits.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "input/terms.hpp"

namespace ticktape {
namespace {

constexpr Placeholder input_placeholder{"{input}", "TICKTAPE_INPUT"};
constexpr Placeholder trace_placeholder{"{trace}", "TICKTAPE_TRACE"};

constexpr std::chrono::microseconds longest_look(10'000);

/// Nothing says when a file appears, so it is looked for often at first, and then more rarely.
std::chrono::microseconds patience_after(double seconds) {
    constexpr std::chrono::microseconds shortest_look(100);
    constexpr double share_that_may_be_lost = 1.0 / 16;
    const std::chrono::duration<double> share(seconds * share_that_may_be_lost);
    return std::clamp(std::chrono::duration_cast<std::chrono::microseconds>(share), shortest_look,
                      longest_look);
}

/// Numbers and addresses in a log change from run to run, while the fault stays the same.
std::string without_numbers(std::string_view line) {
    std::string rest;
    while (!line.empty()) {
        if (line.starts_with("0x")) {
            line.remove_prefix(
                std::min(line.size(), line.find_first_not_of("0123456789abcdefABCDEF", 2)));
            continue;
        }
        rest.append(is_digit(line.front()) ? 0 : 1, line.front());
        line.remove_prefix(1);
    }
    return rest;
}

/// Godot goes on without a script or scene that it cannot load, and a script may import a module
/// late. So the trace of such a game may have rows all the same.
bool is_compile_error(std::string_view log) {
    constexpr auto signs = std::to_array<std::string_view>(
        {"Parse Error: ", "Compile Error: ", "SyntaxError: ", "IndentationError: ", "TabError: "});
    const auto has = [log](std::string_view sign) {
        return log.find(sign) != std::string_view::npos;
    };
    // To JavaScript, bad data is a SyntaxError too.
    return std::ranges::any_of(signs, has) && !has("JSON");
}

/// Enough for a header and the first tick.
constexpr std::size_t start_of_trace_bytes = 1 << 18;

}  // namespace

ProgramProcess::ProgramProcess(ProgramCall call, Job& job, Lifetime lifetime)
    : call_(std::move(call)), lifetime_(lifetime), log_(call_.error_lines) {
    give(job);
    if (lifetime == Lifetime::one_run) {
        write_file(folder_->path() / "stop", "");
    }
    std::vector<std::string> variables = parameter_variables(job.parameters);
    variables.insert(variables.end(), call_.variables.begin(), call_.variables.end());
    variables.insert(variables.end(),
                     {fmt::format("{}={}", input_placeholder.variable, job.input.path().string()),
                      fmt::format("{}={}", trace_placeholder.variable, trace_path().string()),
                      fmt::format("TICKTAPE_JOBS={}", folder_->path().string()),
                      fmt::format("TICKTAPE_TICKS={}", job.ticks)});
    process_ = start_process({.text = call_.command,
                              .placeholders = {input_placeholder, trace_placeholder},
                              .variables = std::move(variables),
                              .input = job.input.path(),
                              .scratch = folder_->path()});
}

void ProgramProcess::give(Job& job) {
    assert(runs_ == 0 || is_idle());
    std::error_code ignored;
    for (const std::string_view extension : {".done", ".over", ".params"}) {
        std::filesystem::remove(file_of_run(extension), ignored);
    }
    has_had_other_parameters_ |= runs_ > 0 && parameters_ != job.parameters;
    parameters_ = job.parameters;
    ++runs_;
    start_waiting();
    if (!parameters_.empty()) {
        std::string lines;
        for (const auto& [word, value] : parameters_) {
            lines += fmt::format("{} {}\n", word, name_as_word(value));
        }
        write_file(file_of_run(".params"), lines);
    }
    job.input.move_to(file_of_run(".csv"));
}

void ProgramProcess::stop() {
    assert(is_idle());
    lifetime_ = Lifetime::one_run;
    start_waiting();
    write_file(folder_->path() / "stop", "");
    await_run();
}

void ProgramProcess::start_waiting() {
    log_.clear();
    stdout_.clear();
    is_run_over_ = false;
    waited_ = 0;
}

void ProgramProcess::await_run() {
    while (!is_run_over_) {
        look();
        if (stdout_.size() > limits::held_stdout_bytes) {
            if (!is_stdout_only_log()) {
                return;
            }
            stdout_.clear();
            has_dropped_stdout_ = true;
        }
    }
    if (has_dropped_stdout_ || greeting_) {
        stdout_.clear();
    }
}

bool ProgramProcess::is_stdout_only_log() const {
    const auto is_named = [this](std::string_view name) {
        return call_.command.find(name) != std::string::npos;
    };
    return greeting_ || exists(trace_path()) || is_named(trace_placeholder.text) ||
           is_named(trace_placeholder.variable);
}

std::string ProgramProcess::take_stdout() {
    if (in_vain_) {
        waited_ += in_vain_->seconds();
    }
    while (stdout_.empty() && !is_run_over_) {
        look();
    }
    in_vain_.emplace();
    return std::exchange(stdout_, {});
}

void ProgramProcess::look() {
    stop_if_interrupted();
    const Stopwatch stopwatch;
    // The output is read after the process's end is seen, so that none of it is missed.
    const std::optional<Ending> ending = process_->ending();
    const bool serves = lifetime_ == Lifetime::many_runs && greeting_;
    const bool is_done = serves && exists(file_of_run(".done"));
    look_for_greeting();
    if (ending) {
        has_ended_ = true;
        ending_ = *ending;
    }
    if (ending || is_done) {
        read_the_rest();
        return;
    }
    read(serves ? patience_after(waited_) : longest_look);
    waited_ += stopwatch.seconds();
    has_timed_out_ = waited_ > call_.timeout;
    if (has_timed_out_) {
        kill();
    }
}

/// The greeting is read once the first trace is begun, because only then is it sure to be whole.
void ProgramProcess::look_for_greeting() {
    const std::filesystem::path path = folder_->path() / "hello";
    if (!greeting_ && exists(path) && (exists(trace_path()) || exists(file_of_run(".done")))) {
        greeting_ = read_greeting(InputFile({"the program's file 'hello'"}, file_source(path)));
        log_.add_greeted_patterns(greeting_->fail_on);
    }
}

bool ProgramProcess::read(std::chrono::microseconds patience) {
    ProcessOutput output;
    const bool has_read = process_->read(output, patience);
    log_.add(output);
    stdout_ += output.out;
    has_printed_ = has_printed_ || !output.out.empty();
    return has_read;
}

void ProgramProcess::read_the_rest() {
    // A process that has escaped may print for ever. These reads take more than a pipe holds.
    constexpr std::int32_t most_reads = 64;
    for (std::int32_t reads = 0; reads < most_reads && read({}); ++reads) {
    }
    log_.finish();
    is_run_over_ = true;
}

void ProgramProcess::kill() {
    if (std::exchange(has_ended_, true)) {
        return;
    }
    ending_ = process_->ending().value_or(Ending{});
    process_->kill();
    read_the_rest();
}

bool ProgramProcess::has_declined() const {
    return runs_ > 1 && has_ended_ && !failure() && !exists(trace_path());
}

std::optional<ProgramFailure> ProgramProcess::failure() const {
    if (ending_.may_be_missing && !has_printed_ && !greeting_ && !exists(trace_path())) {
        throw Error(call_.flag(), "the command cannot be started",
                    "check its path, and that it may be executed." + end_of_log());
    }
    if (const std::optional<LoggedError>& error = log_.error()) {
        const bool may_be_meant = error->is_only_well_known && ending_.trouble.empty();
        return ProgramFailure(
            without_numbers(error->message + error->frame),
            fmt::format("{} logged an error, \"{}\".{}", call_.name(), error->message,
                        may_be_meant ? " If this is intended: --allow logged-error." : ""),
            end_of_log(),
            is_compile_error(error->message + end_of_log()) ? std::optional(false) : std::nullopt);
    }
    if (!ending_.trouble.empty()) {
        return ProgramFailure(ending_.trouble + '\n' + without_numbers(log_.last_words()),
                              fmt::format("{} {}.", call_.name(), ending_.trouble), end_of_log(),
                              ending_.is_crash ? std::optional(true) : std::nullopt);
    }
    if (has_timed_out_) {
        return ProgramFailure(std::string(ProgramFailure::time_out),
                              fmt::format("{} timed out after {} s; --timeout allows more.",
                                          call_.name(), call_.timeout),
                              end_of_log(), true);
    }
    if (log_.undecided()) {
        throw Error(*log_.undecided());
    }
    return std::nullopt;
}

std::optional<std::uint64_t> ProgramProcess::final_tick() const {
    const std::filesystem::path path = file_of_run(".over");
    if (!exists(path)) {
        return std::nullopt;
    }
    InputFile file({"the program's file " + quote(path.filename().string())}, file_source(path));
    return blame(file.whole(),
                 [&] { return read_count(trim(file.next_line().value_or("")), "the tick"); });
}

std::string ProgramProcess::end_of_log() const {
    if (const std::string lines = log_.from_error_on(); !lines.empty()) {
        return " From there on, its log has:" + lines;
    }
    if (const std::string lines = log_.end_of_stderr(); !lines.empty()) {
        return " Its stderr ends:" + lines;
    }
    const std::string lines = is_stdout_only_log() ? log_.end_of_stdout() : "";
    return lines.empty() ? "" : " Its stdout ends:" + lines;
}

std::filesystem::path ProgramProcess::file_of_run(std::string_view extension) const {
    return folder_->path() / fmt::format("{}{}", runs_, extension);
}

bool is_unread_parameter(std::string_view warning) {
    return matches_glob("the parameter * never read it", warning);
}

ProgramRun::ProgramRun(std::shared_ptr<ProgramProcess> process)
    : folder_(process->folder()),
      trace_path_(process->trace_path()),
      name_(process->call().name()) {
    process->await_run();
    if (exists(trace_path_)) {
        bytes_ = file_source(trace_path_);
    } else {
        std::string printed = process->take_stdout();
        start_of_stdout_ = printed.substr(0, start_of_trace_bytes);
        bytes_ = text_source(std::move(printed));
    }
    take_outcome(*process);
    if (!process->is_run_over()) {
        printing_ = std::move(process);
    }
}

ProgramRun::~ProgramRun() {
    bytes_.reset();
    std::error_code ignored;
    std::filesystem::remove(trace_path_, ignored);
}

std::size_t ProgramRun::read(std::span<char> buffer) {
    // After an error in the log, no row can be trusted.
    std::size_t count = has_logged_error_ ? 0 : bytes_->read(buffer);
    while (count == 0 && printing_ && !has_logged_error_) {
        read_on();
        count = bytes_->read(buffer);
    }
    if (failure_ && (count == 0 || has_logged_error_)) {
        throw ProgramFailure(*failure_);
    }
    return count;
}

void ProgramRun::read_on() {
    std::string more = printing_->take_stdout();
    const bool is_end = more.empty();
    bytes_ = text_source(std::move(more));
    if (is_end || printing_->log().error()) {
        // If this throws Error, the process is kept so that `failure` throws it again. Otherwise
        // the reader of the trace would blame it on the program's output.
        take_outcome(*printing_);
        printing_.reset();
    }
    if (is_end && exists(trace_path_)) {
        failure_ = failure("late trace",
                           fmt::format("made its trace file only after {} MiB of stdout, which "
                                       "was taken for the trace; make it first",
                                       limits::held_stdout_bytes / limits::mebibyte));
    }
}

std::string ProgramRun::start_of_trace() const {
    std::string text = start_of_stdout_;
    if (exists(trace_path_)) {
        text.resize(start_of_trace_bytes);
        text.resize(file_source(trace_path_)->read(text));
    }
    return text.substr(0, text.rfind('\n') + 1);
}

void ProgramRun::note_progress() {
    if (printing_) {
        printing_->note_progress();
    }
}

ProgramFailure ProgramRun::failure(std::string kind, const std::string& what) {
    if (printing_) {
        printing_->kill();
        take_outcome(*std::exchange(printing_, nullptr));
    }
    return failure_.value_or(
        ProgramFailure(std::move(kind), fmt::format("{} {}.", name_, what), end_of_log_));
}

void ProgramRun::take_outcome(const ProgramProcess& process) {
    failure_ = process.failure();
    greeting_ = process.greeting();
    has_logged_error_ = process.log().error().has_value();
    final_tick_ = failure_ ? std::nullopt : process.final_tick();
    warnings_ = process.log().warnings();
    end_of_log_ = process.end_of_log();
    end_of_stderr_ = process.log().end_of_stderr();
}

}  // namespace ticktape
