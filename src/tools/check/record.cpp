#include "tools/check/record.hpp"

#include <algorithm>
#include <functional>
#include <vector>

#include <fmt/format.h>

#include "base/io/output_file.hpp"
#include "base/io/scratch_file.hpp"
#include "base/platform/process.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "input/formats/session.hpp"
#include "run/exec/program_input.hpp"
#include "run/scenario/choices.hpp"
#include "run/scenario/replay_paths.hpp"
#include "run/scenario/replay_writer.hpp"
#include "run/scenario/scenario_builder.hpp"
#include "run/scenario/scenario_input.hpp"

namespace ticktape {
namespace {

namespace fs = std::filesystem;

bool is_taken(const fs::path& path) {
    return exists(symlink_status(path));
}

void require_new_replay(const fs::path& replay) {
    if (!has_replay_name(replay)) {
        throw Error({replay.string()}, "this is not the name of a replay",
                    "name it NAME.replay.toml");
    }
    for (const fs::path& path : {replay, stored_golden_of(replay)}) {
        if (is_taken(path)) {
            throw Error({path.string()}, "this is there already, and a session replaces nothing",
                        "record under another name, or remove it first");
        }
    }
    open_output(replay);  // Nobody should play a session that cannot be saved.
}

/// NAME.tape, or else NAME.2.tape and so on.
fs::path new_tape_for(const fs::path& replay) {
    const std::string name = name_of_check(replay).string();
    fs::path tape = name + ".tape";
    for (std::uint64_t number = 2; is_taken(tape); ++number) {
        tape = fmt::format("{}.{}.tape", name, number);
    }
    return tape;
}

Ending play_live(const RecordRequest& request, const Scenario& flags, const fs::path& tape,
                 const fs::path& trace) {
    const SubjectChoice& choice = flags.plan.subject;
    std::vector<std::string> variables = program_variables(flags, choice, std::nullopt);
    for (const std::string& variable : parameter_variables(program_parameters(choice, nullptr))) {
        variables.push_back(variable);
    }
    variables.insert(variables.end(),
                     {"TICKTAPE_RECORD=" + absolute(tape).string(),
                      "TICKTAPE_TRACE=" + trace.string(), "TICKTAPE_INPUT=", "TICKTAPE_JOBS="});
    return run_in_foreground(request.live_command.empty() ? *choice.command : request.live_command,
                             variables);
}

/// Plays the session again, up to `last_tick`. Says how that differs from live play; empty if it
/// does not.
std::string differences_from_live(const Scenario& scenario, const fs::path& live_trace,
                                  std::uint64_t last_tick, std::span<const ModelType> models) {
    RunPlan plan = scenario.plan;
    plan.ticks = last_tick;
    DiffOptions options = choose_comparison(scenario, models, {});
    options.stop_at_first = true;
    options.precision = Precision::binary64;  // One kit has spelt the numbers of both.
    options.span = MomentSpan{{0}, {static_cast<std::int64_t>(last_tick)}};
    if (plan.columns.list) {
        options.optional.emplace_back("*");
    }
    CheckedRun run(scenario, plan, {}, models, ignore_warning);
    const Difference difference =
        diff_traces(InputFile(live_trace), {run.table(), "replay"}, options, {"live", "replay"});
    if (difference.equal()) {
        return "";
    }
    return fmt::format(
        "The replay is not the session that was played.\n{}{}The game depends on something that "
        "was not recorded, such as the clock, a random seed, the screen, or input that does not "
        "pass through the kit.\n",
        difference.first_differences.empty() ? describe(difference)
                                             : describe_first_row(difference),
        describe_input_at(difference, scenario));
}

/// The golden is written as `check --update` writes any other. If that fails, the replay is
/// removed.
RecordResult save(const RecordRequest& request, const Scenario& scenario, std::uint64_t compared) {
    require_new_replay(request.replay);
    const Clip clip = read_clip(scenario, request.warn);
    std::vector<OptionValue> own = scenario.values;
    std::erase_if(own, std::mem_fn(&OptionValue::is_default));
    write_file(request.replay, replay_text(scenario, own, clip, "", request.replay.parent_path()));
    CheckOptions options = request.options;
    options.update = true;
    std::erase_if(options.overrides, [](const Override& given) {
        return given.is_flag() && !given.option->replay_key.empty();
    });
    const FirstPlay first = check_replay({request.replay, true}, options);
    const CheckResult result = first.play_again ? first.play_again() : first.result;
    for (const Warning& warning : result.warnings) {
        if (!warning.doubt) {
            request.warn(warning);
        }
    }
    if (!result.ok()) {
        fs::remove(request.replay);
        return {result.verdict, result.detail};
    }
    const std::string rest =
        clip.length() > compared ? "; live play did not finish the tick after those" : "";
    return {Verdict::updated,
            fmt::format("The replay agrees with live play, in {}{}. Saved {} and {}.\n",
                        count_of(compared, "tick"), rest, request.replay.string(),
                        golden_of(request.replay).string())};
}

RecordResult prove_and_save(const RecordRequest& request, const fs::path& tape,
                            const fs::path& live_trace) {
    try {
        // Live play has all of its ticks, and only what the game has traced.
        std::vector<Override> overrides = request.options.overrides;
        std::erase_if(overrides, [](const Override& given) {
            const OptionGroup group = given.option->group;
            return group == OptionGroup::rows || group == OptionGroup::derived ||
                   group == OptionGroup::length ||
                   (group == OptionGroup::columns && !given.is_flag());
        });
        const Scenario scenario = load_scenario(tape, overrides);
        const Session session = read_session(scenario.input.recording);
        const std::uint64_t last = session.digests.empty() ? 0 : session.digests.rbegin()->first;
        if (last == 0 || !exists(live_trace)) {
            throw Error({"--exec"}, "the game traced no tick in live play",
                        "play for longer, and check that its kit came with this ticktape");
        }
        const std::string differences =
            differences_from_live(scenario, live_trace, last, request.options.models);
        return differences.empty() ? save(request, scenario, last)
                                   : RecordResult{Verdict::failed, differences};
    } catch (const ProgramFailure& failure) {
        return {Verdict::failed, fmt::format("The replay fails. {}\n", trim(failure.what()))};
    } catch (const Error& error) {
        return {Verdict::broken, fmt::format("{}\n", error.what())};
    }
}

}  // namespace

RecordResult record(const RecordRequest& request) {
    const Scenario flags = scenario_of_flags(request.options.overrides);
    if (!flags.plan.subject.command) {
        throw Error("nothing says how to start the game",
                    "run `ticktape init` in its folder, or pass --exec COMMAND");
    }
    if (const SubjectChoice& choice = flags.plan.subject; choice.model || choice.preset) {
        throw Error((choice.model ? choice.model : choice.preset)->where,
                    "only a kit's game can be played live", "leave it out");
    }
    require_new_replay(request.replay);
    const fs::path tape = new_tape_for(request.replay);
    const ScratchFolder scratch;
    const fs::path live_trace = scratch.path() / "live.jsonl";
    OtherSecond later;
    const Ending ending = play_live(request, flags, tape, live_trace);
    if (!exists(tape)) {
        throw Error({"--exec"},
                    fmt::format("the game {} and recorded nothing",
                                ending.trouble.empty() ? "ended" : ending.trouble),
                    "check the command, and that the game calls its kit");
    }
    // Otherwise a seed from the clock could agree by chance.
    later.note_end_of_run();
    later.await();

    RecordResult result =
        ending.trouble.empty()
            ? prove_and_save(request, tape, live_trace)
            : RecordResult{Verdict::failed,
                           fmt::format("In live play the game {}. `ticktape shrink` looks for the "
                                       "shortest input that does so.\n",
                                       ending.trouble)};
    if (result.verdict == Verdict::updated) {
        fs::remove(tape);
    } else {
        result.text += fmt::format("No replay is saved. The recording is {}.\n", tape.string());
    }
    return result;
}

}  // namespace ticktape
