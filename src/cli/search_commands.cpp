// `fuzz` and `shrink`, which end alike: in a small replay.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/io/output_file.hpp"
#include "base/limits.hpp"
#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "cli/diff_flags.hpp"
#include "cli/json_reports.hpp"
#include "run/scenario/choices.hpp"
#include "run/scenario/replay_writer.hpp"
#include "run/scenario/scenario_input.hpp"
#include "sim/model/model_columns.hpp"
#include "tools/search/fuzz.hpp"

namespace ticktape {
namespace {

namespace fs = std::filesystem;

double read_effort(std::string_view text) {
    const double effort = parse_finite<double>(text).value_or(-1);
    if (effort < 0) {
        throw Error("the effort is " + quote(text), "write a factor from 0 up, such as 10");
    }
    return effort;
}

/// A replay keeps few columns because a digest covers the rest. A port prints none, so it is held
/// to the model's usual columns.
void drop_columns_that_rely_on_digests(Scenario& scenario) {
    const std::optional<SourcedText>& columns = scenario.trace.columns;
    if (columns && columns->where.line > 0 &&
        std::ranges::any_of(split(columns->text, ','), is_digest_column)) {
        scenario.trace.columns.reset();
        std::erase_if(scenario.applied, [](const AppliedOption& applied) {
            return applied.option->flag == "columns";
        });
    }
}

/// The tolerance flags become the scenario's own, so that the replay that is written has them.
Scenario scenario_to_search(const Invocation& invocation, DiffOptions& flags) {
    Scenario scenario;
    if (const auto& [absolute, relative, ulps] = flags.tolerance; !flags.tolerance.exact()) {
        std::vector<std::string> limits = {spelled(absolute), spelled(relative) + "rel",
                                           spelled(ulps) + "ulp"};
        std::erase_if(limits, [](const std::string& limit) {
            return limit == "0" || limit == "0rel" || limit == "0ulp";
        });
        apply_replay_key(scenario, "tolerance", fmt::format("*={}", fmt::join(limits, ",")),
                         {"--abs"});
    }
    if (invocation.has("FILE")) {
        scenario = read_scenario(invocation.value("FILE"), InputFile(invocation.value("FILE")),
                                 std::move(scenario));
    }
    apply_overrides(scenario, invocation.overrides);
    for (const std::string& text : invocation.values("--tolerance")) {
        apply_replay_key(scenario, "tolerance", text, {"--tolerance"});
    }
    flags.column_tolerances.clear();
    if (is_port(scenario, invocation.models)) {
        drop_columns_that_rely_on_digests(scenario);
    }
    if (scenario.resume) {
        throw Error(scenario.resume.where, "a replay cannot start from a snapshot",
                    "search from the start of the run");
    }
    const fs::path out = invocation.value("-o,--output");
    refuse_overwriting(out, scenario, {invocation.value("FILE")});
    if (!out.empty() && out != "-") {
        open_output(out);  // A path that cannot be written should not cost a search.
        if (fs::exists(golden_of(out)) && !fs::exists(out)) {
            throw Error(
                {out.string()},
                fmt::format("its golden would be {}, which is another's", golden_of(out).string()),
                "write to another name");
        }
    }
    if (scenario.exec && scenario.model && !is_port(scenario, invocation.models)) {
        print_warning(scenario.model->where,
                      fmt::format("there is no model {} here to compare the program with",
                                  quote(scenario.model->text)));
    }
    return scenario;
}

/// What `check` needs to fail in the same way, but a replay cannot say.
std::string flags_to_repeat(const Invocation& invocation, const Scenario& scenario) {
    std::string flags = scenario.exec ? " --exec " + *scenario.exec : "";
    for (const std::string& list : invocation.values("--ignore")) {
        flags += " --ignore " + list;
    }
    for (const std::string_view flag : {"--float32", "--float64"}) {
        flags += invocation.has(flag) ? fmt::format(" {}", flag) : "";
    }
    return flags;
}

/// A run that is too short for an expectation is no bug of the model's.
void require_reached(const Failure& failure, const Scenario& scenario) {
    if (failure.kind == FailureKind::unreached && !scenario.until) {
        throw Error(scenario.file, failure.summary, "pass a larger --ticks, or expect it earlier");
    }
}

/// Shrinks the finding, writes the replay, and reports on it.
void deliver(const Invocation& invocation, const Scenario& scenario, const FailureFinder& finder,
             const Finding& finding, std::optional<FuzzSummary> fuzzed) {
    require_repeatable(finding, finder, scenario.file);
    const Shrunk shrunk =
        shrink(finding, finder, invocation.read("--effort", read_effort).value_or(1));
    require_repeatable(shrunk, finder, scenario.file);

    const fs::path out = invocation.value("-o,--output", "-");
    const std::string flags = flags_to_repeat(invocation, scenario);
    const std::string comment =
        shrunk.failure.summary + (flags.empty() ? "" : "\nIt fails with" + flags);
    const std::string replay = replay_text(scenario, shrunk.clip, comment, out.parent_path());
    std::string report = fmt::format(
        "Shrunk from {} to {} in {}{}.\n{}", finding.clip.length(),
        count_of(shrunk.clip.length(), "tick"), count_of(shrunk.runs, "run"),
        shrunk.is_minimal ? "" : "; a higher --effort may do better", shrunk.failure.detail);
    if (out != "-") {
        if (const std::optional<std::string> golden = finder.golden(shrunk.clip)) {
            write_file(golden_of(out), *golden);
            report += fmt::format("The model's trace is in {}.\n", golden_of(out).string());
        }
        write_file(out, replay);
    }
    if (invocation.has("--json")) {
        print(to_json(fuzzed, &shrunk, replay));
        return;
    }
    print_to_stderr(report);
    if (out == "-") {
        print(replay);
    }
}

InputGenerator player_for(const Invocation& invocation, const ModelType* model,
                          const Clip& recorded) {
    InputGenerator player;
    for (const std::string& inputs : invocation.list("--controls")) {
        blame({"--controls"}, [&] { player.learn(inputs); });
    }
    if (!player.knows_anything() && model != nullptr) {
        for (const Control& control : model->controls) {
            player.learn(control.inputs);
        }
    }
    if (!player.knows_anything()) {
        player.learn(recorded);
    }
    if (!player.knows_anything() && recorded.takes.empty()) {
        throw Error("nothing says what can be pressed",
                    "pass --controls, such as 'w a s d,space,mouse', or give a recording");
    }
    return player;
}

FuzzPlan plan_of(const Invocation& invocation, std::uint64_t ticks) {
    const std::optional<double> seconds = invocation.read("--seconds", read_seconds);
    return {
        invocation.read("--seed", [](std::string_view text) { return read_word(text, "the seed"); })
            .value_or(1),
        invocation
            .read("--runs",
                  [](std::string_view text) { return read_count(text, "the number of runs", 1); })
            .value_or(seconds ? forever : 1000),
        seconds, ticks, invocation.jobs()};
}

ExitCode do_fuzz(const Invocation& invocation) {
    DiffOptions flags = tolerance_options(invocation);
    Scenario scenario = scenario_to_search(invocation, flags);
    const ModelType* const model = scenario.exec ? find_chosen_model(scenario, invocation.models)
                                                 : &choose_model(scenario, invocation.models);
    if (!FailureFinder(scenario, invocation.models, flags).has_criteria()) {
        const bool has_invariants =
            !scenario.exec && offers_invariants(*model, static_cast<bool>(scenario.scene));
        apply_overrides(scenario, std::array{make_override("expect", "column=* finite=true")});
        if (has_invariants) {
            apply_overrides(scenario, std::array{make_override("expect", "invariant=*")});
        }
        complain(fmt::format("there is no expectation, so this expects finite values{}",
                             has_invariants ? " and the model's invariants" : ""));
    }

    constexpr std::uint64_t usual_ticks = 600;
    Clip recorded = read_clip(scenario, print_warning);
    const FuzzPlan plan =
        plan_of(invocation, scenario.ticks.value_or(std::max(usual_ticks, recorded.length())));
    if (plan.ticks == 0 || plan.ticks > limits::changes_in_memory) {
        throw Error(scenario.file,
                    fmt::format("a run of {} ticks is outside the limit of 1 to {}", plan.ticks,
                                limits::changes_in_memory),
                    "pass --ticks");
    }
    if (!scenario.recording) {
        recorded.takes.clear();
    }
    const FailureFinder finder(scenario, invocation.models, flags);
    const FuzzResult result =
        fuzz(finder, player_for(invocation, model, recorded), recorded, plan, print_warning);
    const FuzzSummary summary{plan.seed, result.runs};
    if (!result.finding) {
        print(invocation.has("--json")
                  ? to_json(summary, nullptr, "")
                  : fmt::format("No failure in {} of up to {} ticks, with seed {}.\n",
                                count_of(result.runs, "run"), plan.ticks, plan.seed));
        return ExitCode::success;
    }
    require_reached(result.finding->failure, scenario);
    if (!invocation.has("--json")) {
        print_to_stderr(fmt::format("Run {} of seed {} fails.\n", result.runs, plan.seed));
    }
    deliver(invocation, scenario, finder, *result.finding, summary);
    return ExitCode::differs;
}

ExitCode do_shrink(const Invocation& invocation) {
    DiffOptions flags = tolerance_options(invocation);
    const Scenario scenario = scenario_to_search(invocation, flags);
    const FailureFinder finder(scenario, invocation.models, flags);
    Clip clip = read_clip(scenario, print_warning);
    std::optional<Failure> failure = failure_of_clip(clip, finder, scenario.file, print_warning);
    if (!failure) {
        throw Error(scenario.file, "the replay does not fail, so there is nothing to shrink",
                    "it has to break an expectation, or to disagree with --exec, --against-preset "
                    "or --against-set; "
                    "a golden cannot judge other input");
    }
    require_reached(*failure, scenario);
    deliver(invocation, scenario, finder, {std::move(clip), std::move(*failure)}, std::nullopt);
    return ExitCode::success;
}

std::vector<Argument> with_search_flags(std::vector<Argument> arguments) {
    arguments.insert(arguments.end(), {
                                          {"-o,--output", Arity::optional, "FILE",
                                           "Write the small replay here and not to stdout"},
                                          {"--effort", Arity::optional, "X",
                                           "Work X times as long on shrinking (default 1)"},
                                          json_flag(),
                                      });
    return with_scenario_flags(with_tolerance_flags(std::move(arguments)));
}

}  // namespace

Command fuzz_command() {
    return {
        "fuzz",
        "Search for an input that breaks an expectation, or on which two implementations disagree",
        "  ticktape fuzz --model act --scene yard.scene.txt --expect "
        "invariant=camera_outside_solids\n"
        "  ticktape fuzz walk.replay.toml --exec ./port --abs 1e-3 -o found.replay.toml",
        with_search_flags({
            {"FILE", Arity::optional, "", "A replay or a recording, to start from"},
            {"--seed", Arity::optional, "N", "Chooses the inputs (default 1)"},
            {"--runs", Arity::optional, "N", "How many inputs to try (default 1000)"},
            {"--seconds", Arity::optional, "S", "Or for how long"},
            {"--controls", Arity::any, "LIST", "What can be pressed, if not the model's controls"},
            jobs_flag(),
        }),
        do_fuzz};
}

Command shrink_command() {
    return {
        "shrink", "Cut a failing input down to the least that still fails",
        "  ticktape shrink long.replay.toml -o small.replay.toml\n"
        "  ticktape shrink session.rae --model fps --expect 'column=body.pos.y max=2'",
        with_search_flags({{"FILE", Arity::required, "", "A replay or a recording that fails"}}),
        do_shrink};
}

}  // namespace ticktape
