#include "run/loop/subject.hpp"

#include <utility>

#include "base/text.hpp"
#include "input/terms.hpp"
#include "run/exec/program_subject.hpp"
#include "run/loop/derived_subject.hpp"
#include "run/loop/model_subject.hpp"
#include "run/scenario/choices.hpp"

namespace ticktape {

namespace {

/// The line end in the name keeps it apart from the subject's own columns.
Column column_of_control(Subject& subject, const Channel& channel, std::string_view name) {
    subject.feed().await(channel);
    return {.name = "input\n" + std::string(name), .meaning = "", .read = [&subject, channel] {
                return double{channel.get(subject.feed().input())};
            }};
}

}  // namespace

Column Subject::clock() {
    return {
        .name = "input\ntime", .meaning = "", .read = [this] { return feed().clock().seconds(); }};
}

Column Subject::button_input(std::string_view name) {
    return column_of_control(*this, read_button_control(name), name);
}

std::optional<Column> Subject::analogue_input(std::string_view name) {
    if (const std::optional<Channel> motion = find_motion(name)) {
        return column_of_control(*this, *motion, name);
    }
    std::string_view own = name;
    read_player_prefix(own);
    if (!starts_with_ignoring_case(own, axis_prefix)) {
        return std::nullopt;
    }
    return column_of_control(*this, read_control(name), name);
}

void Subject::show_whole_tick() {
    for (std::size_t row = 0; !show_row(row).empty() || !phase().empty();) {
        if (++row == count_rows()) {
            return;  // The tick has no such row, and those columns are empty in every other.
        }
    }
}

SubjectTraits traits_of(const SubjectChoice& choice) {
    constexpr std::uint64_t model_start = 300;
    constexpr std::uint64_t program_start = 5000;
    if (!choice.command) {
        return {.start_cost = model_start, .flags = ""};
    }
    return {.shows_state = false,
            .can_crash = true,
            .may_omit_start = true,
            .start_cost = program_start,
            .can_pass_over_rows = false,
            .flags = " --exec " + *choice.command};
}

const ModelType* model_of(const Scenario& scenario, std::span<const ModelType> models) {
    return scenario.plan.subject.command ? find_chosen_model(scenario, models)
                                         : &choose_model(scenario, models);
}

std::string stderr_note(std::string_view lines) {
    return "this trace is from a run that wrote to stderr; if that is an error, --fail-on can fail "
           "such runs. It ends:" +
           std::string(lines);
}

std::unique_ptr<Subject> start_subject(const Scenario& scenario, const RunPlan& plan,
                                       std::span<const ModelType> models, RunHooks hooks) {
    std::unique_ptr<Subject> subject;
    if (plan.subject.command) {
        subject = std::make_unique<ProgramSubject>(scenario, plan, models, hooks.warn);
    } else {
        subject = std::make_unique<ModelSubject>(scenario, plan, models, std::move(hooks));
    }
    return with_derived_columns(std::move(subject), scenario);
}

}  // namespace ticktape
