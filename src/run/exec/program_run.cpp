#include "run/exec/program_run.hpp"

#include <utility>

#include <fmt/format.h>

#include "base/limits.hpp"

namespace ticktape {

ProgramRun::ProgramRun(std::shared_ptr<ProgramProcess> process)
    : folder_(process->folder()), trace_path_(process->trace_path()) {
    process->await_run();
    bytes_ = exists(trace_path_) ? file_source(trace_path_) : text_source(process->take_stdout());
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
        ProgramFailure(std::move(kind), fmt::format("The program {}.", what), end_of_log_));
}

void ProgramRun::take_outcome(const ProgramProcess& process) {
    failure_ = process.failure();
    own_rate_ = process.greeting() ? process.greeting()->rate : std::nullopt;
    has_logged_error_ = process.log().error().has_value();
    warnings_ = process.log().warnings();
    end_of_log_ = process.end_of_log();
    end_of_stderr_ = process.log().end_of_stderr();
}

}  // namespace ticktape
