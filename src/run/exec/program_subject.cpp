#include "run/exec/program_subject.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "base/io/output_file.hpp"
#include "base/text.hpp"
#include "input/formats/session.hpp"
#include "input/terms.hpp"
#include "run/exec/program_input.hpp"
#include "run/exec/program_pool.hpp"
#include "run/scenario/choices.hpp"
#include "run/scenario/replay_paths.hpp"
#include "run/scenario/scenario_input.hpp"

namespace ticktape {
namespace {

std::string name_in_kit(const Channel& channel) {
    const std::string name =
        channel.name().empty()
            ? channel.control_name()
            : fmt::format("{}{}{}", player_prefix(channel.player()),
                          channel.is_button() ? action_prefix : axis_prefix, channel.name());
    if (channel.kind() == Channel::Kind::mouse_x) {
        return name + "_dx";
    }
    return channel.kind() == Channel::Kind::mouse_y ? name + "_dy" : name;
}

std::string unread_warning(std::string_view name) {
    return fmt::format("the input has '{}', which the game never read", name);
}

bool is_about(std::string_view warning, const Channel& channel) {
    return equal_ignoring_case(warning, unread_warning(name_in_kit(channel)));
}

/// For a kit's warning that is not about input.
Doubt doubt_of(std::string_view warning) {
    if (is_unread_parameter(warning)) {
        return Doubt::unread_parameter;
    }
    return matches_glob("the watch * found nothing*", warning) ? Doubt::missing_column
                                                               : Doubt::game_warning;
}

Warn naming_build(const Warn& warn, const SubjectChoice& choice) {
    if (!choice.is_other_build) {
        return warn;
    }
    return Warn([warn](Warning warning) {
        warning.message.insert(0, "in the other build, ");
        warn(warning);
    });
}

}  // namespace

ProgramSubject::ProgramSubject(const Scenario& scenario, const RunPlan& plan,
                               std::span<const ModelType> models, const Warn& warn)
    : scenario_(scenario),
      plan_(plan),
      warn_(naming_build(warn, plan.subject).allowing(scenario.allowed)),
      plays_own_input_(plan.clip == nullptr) {
    doubt_idle_flags(scenario, warn_);
    input_ = write_input();
    last_tick_ = job_.ticks = input_.ticks;
    const SubjectChoice& choice = plan.subject;
    const ModelType* const model = find_chosen_model(scenario, models);
    is_port_ = model != nullptr;
    job_.parameters = program_parameters(choice, model);
    const ProgramCall call{*choice.command,
                           program_variables(scenario, choice, input_.rate),
                           {choice.fail_on, !scenario.allowed.contains(Doubt::logged_error)},
                           choice.timeout,
                           choice.is_other_build};
    if (plan.pool != nullptr && !choice.is_fresh) {
        run_ = plan.pool->run(call, job_);
    } else {
        run_ = std::make_unique<ProgramRun>(
            std::make_shared<ProgramProcess>(call, job_, Lifetime::one_run));
    }
    last_tick_ = std::min(last_tick_, run_->final_tick().value_or(last_tick_));
    try {
        start_reading();
    } catch (const ProgramFailure& failure) {
        const bool has_run = failure.has_run().value_or(has_printed_row());
        if (!has_run && choice.is_other_build) {
            throw Error(call.flag(), "the other build does not run, so nothing can be compared",
                        fmt::format("check the command. {}", failure.what()));
        }
        throw ProgramFailure(failure.kind(), failure.summary(), failure.log_excerpt(), has_run);
    }
    make_columns();
    if (run_->is_over()) {
        report_kit_warnings();
    }
}

/// A kit only reports, in the words that docs/reference/protocol.md gives. The judgement is here.
void ProgramSubject::report_kit_warnings() {
    if (std::exchange(has_reported_, true)) {
        return;
    }
    if (const std::optional<Greeting>& greeting = run_->greeting()) {
        doubt_what_kit_lacks(*greeting);
        doubt_other_session();
    }
    const UnreadInput input{{input_.channels.begin(), input_.channels.end()},
                            unread_controls(),
                            input_.is_from_devices,
                            "the game",
                            [this](const Channel& channel) {
                                return greeting().value_or(Greeting{}).advice_on(channel);
                            }};
    for (const std::string& warning : run_->warnings()) {
        const auto is_meant = [&](const Channel& channel) { return is_about(warning, channel); };
        if (warning == unread_warning("dt")) {
            warn_.doubt(
                Doubt::unread_input, scenario_.file,
                fmt::format("the input has frame times, and the game never reads 'dt'; {}",
                            scenario_.input.jitter ? "leave out the jitter"
                                                   : "`timing = \"fixed\"` plays it without them"));
        } else if (std::ranges::none_of(input.unread, is_meant)) {
            warn_.doubt(doubt_of(warning), scenario_.file, warning);
        }
    }
    report_unread(input, input_name(scenario_, plan_), warn_);
}

std::vector<Channel> ProgramSubject::unread_controls() const {
    std::vector<Channel> unread;
    for (const Channel& channel : input_.channels) {
        const auto is_meant = [&](const std::string& text) { return is_about(text, channel); };
        if (std::ranges::any_of(run_->warnings(), is_meant)) {
            unread.push_back(channel);
        }
    }
    return unread;
}

/// Once a replay has a golden, that says what is right, and the game may change on purpose. A run
/// that is told to differ from the session is not compared with it either.
void ProgramSubject::doubt_other_session() const {
    const InputDescription& input = scenario_.input;
    const bool has_golden =
        has_replay_name(scenario_.path) &&
        (exists(stored_golden_of(scenario_.path)) ||
         exists(stored_golden_of(scenario_.path, scenario_.criteria.golden_set)));
    if (!plays_own_input_ || has_golden || scenario_.criteria.against.command || input.jitter ||
        input.timing || input.rate != input.replay_rate || plan_.rollback_depth > 0 ||
        !exists(run_->trace_path())) {
        return;
    }
    const Session session = read_session(input.recording);
    SubjectChoice live;
    live.assignments = session.parameters;
    if (session.digests.empty() || program_parameters(live, nullptr) != job_.parameters) {
        return;
    }
    if (const auto tick = session.first_other_tick(InputFile(run_->trace_path()))) {
        warn_.doubt(
            Doubt::other_session, input.recording.name(),
            fmt::format(
                "the replay differs from live play at tick {}; the game or what "
                "it traces has changed since, or it depends on something that was not recorded",
                *tick));
    }
}

void ProgramSubject::doubt_what_kit_lacks(const Greeting& greeting) const {
    const bool is_rate_from_flag = scenario_.input.rate != scenario_.input.replay_rate;
    if (greeting.rate && greeting.rate != input_.rate && !is_rate_from_flag) {
        warn_.doubt(Doubt::other_rate, scenario_.file,
                    fmt::format("it is played at {0} Hz, but the game's own rate is {1}; write "
                                "`rate = {1}` in the replay",
                                *input_.rate, *greeting.rate));
    }
    if (const std::optional<SourcedText>& preset = plan_.subject.preset; preset && !is_port_) {
        warn_.doubt(Doubt::unread_parameter, preset->where,
                    "a kit gives its game no preset; set parameters in its place");
    }
    if (input_.channels.contains(Channel(Channel::Kind::edits)) && !is_port_) {
        warn_.doubt(Doubt::unread_input, input_name(scenario_, plan_),
                    "a kit gives its game no edits of cells; remove them");
    }
}

void ProgramSubject::start_reading() {
    try {
        TableOptions options = plan_.table;
        options.keeps_vectors = true;
        rows_.emplace(InputFile({"its output"}, borrow(*run_)), options);
    } catch (const Error& error) {
        throw bad_output(error);
    }
    std::ranges::for_each(rows_->warnings(), warn_);
    if (const std::optional<Warning>& data = rows_->other_text().first_data();
        data && !keeps_other_lines()) {
        warn_(*data);
    } else if (const std::optional<Warning>& words = rows_->other_text().first_words();
               words && plan_.columns.golden_lacks_other_lines) {
        warn_(words->where, words->message + "; `check --update` adds it to the golden");
    }
    if (!read_tick()) {
        throw run_->failure("short trace", "printed a header and no rows");
    }
    shows_start_ = rows_->tick().moment().tick == 0;
    if (last_tick_ == 0) {
        require_start();
    }
}

bool ProgramSubject::keeps_other_lines() const {
    return plan_.columns.has_other_lines && !plan_.columns.list &&
           rows_->other_text().first_words();
}

bool ProgramSubject::has_printed_row() const {
    try {
        TickReader reader(InputFile({"its output"}, text_source(run_->start_of_trace())),
                          plan_.table);
        TickRows first;
        return reader.read(first) && first.moment().tick;
    } catch (const Error&) {
        return false;
    }
}

InputFeed ProgramSubject::open_feed() const {
    return {open_input(scenario_, plan_, ignore_warning), std::nullopt,
            RunClock(*input_.rate, input_.usual_dt.has_value())};
}

RecordingOutline ProgramSubject::write_input() {
    const Scenario& scenario = scenario_;
    const RunPlan& plan = plan_;
    if (scenario.circuit.needs_model() || scenario.resume.snapshot) {
        throw Error(
            scenario.file,
            "probes, ports, read-outs, 'until', 'pattern' and snapshots need a model's state",
            "leave out those or --exec");
    }
    if (!has_input(scenario, plan) && !plan.ticks) {
        throw no_length(scenario);
    }
    if (plan.clip == nullptr && scenario.input.is_piped()) {
        piped_ = read_clip(scenario, warn_);
        plan_.clip = &piped_;
    }
    const std::unique_ptr<Sink> file = open_log(job_.input.path(), 0);
    const std::unique_ptr<Sink> rollbacks =
        plan.rollback_depth > 0 ? with_rollbacks(*file, plan.rollback_depth) : nullptr;
    Sink& sink = rollbacks ? *rollbacks : *file;
    RecordingOutline outline = write_recording(scenario, plan,
                                               {.start_writer = start_program_input,
                                                .sink = sink,
                                                .name = {job_.input.path().string()},
                                                .states_rate = false},
                                               warn_);
    sink.finish();
    return outline;
}

std::vector<Column> ProgramSubject::trace_columns(const ColumnChoice& choice) {
    const SourcedText list = choice.list.value_or(SourcedText{"*", {}});
    ColumnPicker picker(columns_, key_columns());
    for (const std::string_view pattern : split(list.text, ',')) {
        // A port cannot know a model's digests. `check` compares it with the model in their place.
        const bool is_excused = is_port_ && names_digest_of_model(pattern);
        if (!picker.pick(pattern) && !is_excused) {
            warn_.doubt(Doubt::missing_column, list.where,
                        fmt::format("the program prints no column {}; {}", quote(pattern),
                                    suggest(pattern, names_of(select("*")),
                                            "name only those that it prints")));
        }
    }
    std::vector<Column> columns = as_printed(picker, list.text);
    if (std::ranges::all_of(columns, &Column::needs_full_name) && list.text != tick_name &&
        list.text != time_column_name) {
        throw run_->failure("no columns",
                            "printed the tick and none of the columns that are wanted");
    }
    if (find_named(columns, tick_name) != nullptr) {
        throw Error(list.where, "the program prints a column 'tick' that is not its key",
                    "leave out --key and --by-row, or name its other columns with --columns");
    }
    if (keeps_other_lines()) {
        columns.push_back({.name = std::string(other_lines_name),
                           .meaning = "",
                           .read = [] { return Absent{}; },
                           .kind = ColumnKind::text,
                           .read_verbatim =
                               [this] {
                                   return row_ == 0 ? std::string_view(other_lines_)
                                                    : std::string_view();
                               }});
    }
    return columns;
}

/// The phase and the entity's name come first, if they are needed, and a vector in one cell stays
/// so.
std::vector<Column> ProgramSubject::as_printed(const ColumnPicker& picker,
                                               std::string_view list) const {
    const ColumnSet& all = columns_;
    const std::vector<std::size_t>& picked = picker.indexes();
    const auto is_asked_for = [&](const Column& column) {
        return std::ranges::any_of(split(list, ','), [&](std::string_view pattern) {
            return selects(pattern, column.name);
        });
    };
    const bool has_entity_rows =
        std::ranges::any_of(picked, [&](std::size_t index) { return all[index].is_per_entity; });
    std::vector<Column> columns;
    const std::optional<std::size_t> phase = rows_->phase_column();
    if (phase && has_entity_rows) {
        columns.push_back(all[*phase]);
    }
    for (const Column& column : all.all()) {
        if (column.names_entity && (has_entity_rows || is_asked_for(column))) {
            columns.push_back(column);
        }
    }
    for (const std::size_t index : picked) {
        const std::optional<std::size_t> whole =
            index < rows_->columns().size() ? rows_->whole_of(index) : std::nullopt;
        if (index != phase && (!whole || std::ranges::count(picked, *whole) == 0)) {
            columns.push_back(all[index]);
        }
    }
    return columns;
}

bool ProgramSubject::advance(std::uint64_t target) {
    if (tick_ == last_tick_) {
        return false;
    }
    const bool first_row_is_unused = tick_ == 0 && !shows_start_;
    if (!first_row_is_unused && !read_tick()) {
        throw run_->failure(
            "short trace",
            fmt::format("printed a short trace: it ends at tick {} of {}", tick_, last_tick_));
    }
    const std::uint64_t due = std::min(target, last_tick_);
    const std::int64_t printed = rows_->tick().moment().tick.value_or(-1);
    if (printed < 0 || std::cmp_greater(printed, due)) {
        throw wrong_tick(due);
    }
    tick_ = static_cast<std::uint64_t>(printed);
    return true;
}

void ProgramSubject::finish() {
    if (last_tick_ < input_.ticks && plays_own_input_) {
        doubt_input_after(tick_, "the game ends its run", "end the input there", scenario_, warn_);
    }
    if (last_tick_ < input_.ticks && last_tick_ <= 1) {
        warn_.doubt(Doubt::unread_input, scenario_.file,
                    "the game ends its run at once, so next to nothing is tested");
    }
    if (read_tick()) {
        throw run_->failure("long trace",
                            fmt::format("printed rows after the last tick, {}", tick_));
    }
    report_kit_warnings();
    if (has_feed()) {
        feed().usage().report(input_name(scenario_, plan_), warn_);
    }
}

void ProgramSubject::require_start() {
    if (!shows_start_) {
        throw wrong_tick(0);
    }
}

bool ProgramSubject::read_tick() {
    try {
        const bool has_tick = rows_->next_tick();
        run_->note_progress();
        row_ = 0;
        if (has_tick && keeps_other_lines()) {
            const bool had_rows = plan_.rows.first_from(tick_) == tick_;
            other_lines_ =
                join_other_lines(had_rows ? "" : other_lines_, other_lines_cell(rows_->tick()));
        }
        return has_tick;
    } catch (const Error& error) {
        throw bad_output(error);
    }
}

/// What goes wrong in reading the program's output is the program's fault.
ProgramFailure ProgramSubject::bad_output(const Error& error) {
    return run_->failure("bad output", fmt::format("printed no sound trace: {}", error.what()));
}

ProgramFailure ProgramSubject::wrong_tick(std::uint64_t due) {
    return run_->failure("wrong tick", fmt::format("printed tick {} instead of tick {}",
                                                   rows_->tick().moment().text(), due));
}

}  // namespace ticktape
