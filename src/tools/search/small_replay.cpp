#include "tools/search/small_replay.hpp"

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ticktape/error.hpp>

#include "base/io/output_file.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "run/exec/program_pool.hpp"
#include "run/loop/subject.hpp"
#include "run/scenario/replay_paths.hpp"
#include "run/scenario/replay_writer.hpp"
#include "run/scenario/scenario_input.hpp"

namespace ticktape {
namespace {

/// What `check` needs to fail in the same way, but a replay cannot say.
std::string flags_to_repeat(const Scenario& scenario, const DiffOptions& comparison) {
    std::string flags = traits_of(scenario.plan.subject).flags;
    if (const std::optional<std::string>& other = scenario.criteria.against.command) {
        flags += " --against-exec " + *other;
    }
    if (scenario.scene.file().is_pipe()) {
        flags += " --scene " + scenario.scene.file().path.string();
    }
    if (!comparison.ignored.empty()) {
        flags += fmt::format(" --ignore {}", fmt::join(comparison.ignored, ","));
    }
    if (comparison.precision == Precision::binary32) {
        flags += " --float32";
    } else if (comparison.precision == Precision::binary64) {
        flags += " --float64";
    }
    return flags;
}

void warn_of_other_failures(const SmallReplay& small, const SearchRequest& request,
                            const Scenario& scenario) {
    const Failure& failure = small.shrunk.failure;
    const Expectation* const broken =
        failure.kind == FailureKind::expectation
            ? scenario.criteria.expectations.find(failure.marks.front())
            : nullptr;
    if (broken != nullptr && (broken->tick || broken->at_last_tick)) {
        request.warn(broken->where,
                     "this is about one tick of the original input, so the small replay may break "
                     "it even without the bug");
    }
    if (request.output != "-" && small.golden.empty() && exists(golden_of(request.output))) {
        request.warn({golden_of(request.output).string()},
                     "this golden is of an earlier replay of that name; remove it");
    }
}

bool is_broken_by(const Finding& finding, const Expectation& expectation) {
    const Failure& failure = finding.failure;
    return failure.kind == FailureKind::expectation && failure.marks.front() == expectation.name;
}

/// Whether an expectation that the finding does not break could still be met by its short run.
bool suits_finding(const Expectation& expectation, const Finding& finding,
                   const Scenario& scenario) {
    return is_broken_by(finding, expectation) || !needs_its_own_input(expectation, scenario) ||
           scenario.circuit.sets_length();
}

/// What a route's replay expects. `arrival` is that of its goal.
Expectation arrival_of(const SearchRequest& request, const Failure& arrival) {
    Expectation expectation;
    expectation.where = request.goal->where();
    expectation.always = request.goal;
    expectation.at_last_tick = true;
    expectation.entities = arrival.entity;
    return expectation;
}

/// What the replay says, so that it passes `check` once its bug is mended.
std::vector<OptionValue> values_for(const Finding& finding, const SearchRequest& request,
                                    const Scenario& scenario, const FailureFinder& finder) {
    std::vector<OptionValue> values;
    bool is_judged = finder.has_rival();
    for (const OptionValue& value : scenario.values) {
        if (value.option->type == ValueType::table_list) {
            std::string_view text = value.text;
            const Expectation& expectation =
                *scenario.criteria.expectations.find(take_until(text, '.'));
            // Of the project's expectations, the replay keeps the one that it is about.
            if (value.is_default() && !is_broken_by(finding, expectation)) {
                continue;
            }
            // The short run would not reach the end of a range.
            const bool is_end = starts_with_ignoring_case(text, "to=") &&
                                !scenario.circuit.sets_length() &&
                                finding.failure.kind != FailureKind::unreached;
            if (is_end || !suits_finding(expectation, finding, scenario)) {
                continue;
            }
            is_judged = true;
        } else if (value.is_default()) {
            continue;
        }
        // A choice of columns that no rival needs would ask for a golden.
        if (value.option->group != OptionGroup::columns || finder.has_rival()) {
            values.push_back(value);
        }
    }
    // Once the bug is mended, the short run may never have a word or an action that a rule names.
    const auto may_be_unseen = [](const Expectation& expectation) {
        const std::string rule = expectation.always ? expectation.always->text() : "";
        return rule.find_first_of("'\"") != std::string::npos || matches_glob("*action.*", rule) ||
               matches_glob("*axis.*", rule);
    };
    const auto allow = [&](Doubt doubt) {
        if (!scenario.allowed.contains(doubt)) {
            values.push_back({&option_for_key("allow"), std::string(info_of(doubt).name), {}});
        }
    };
    if (std::ranges::any_of(scenario.criteria.expectations, may_be_unseen)) {
        allow(Doubt::unseen_name);
    }
    if (scenario.plan.subject.command && scenario.input.rate != scenario.input.replay_rate) {
        allow(Doubt::other_rate);
    }
    if (finding.failure.kind == FailureKind::goal) {
        const Expectation arrival = arrival_of(request, finding.failure);
        values.push_back({&option_for_key("expect"), "0.always=" + arrival.always->text(), {}});
        values.push_back({&option_for_key("expect"), "0.tick=last", {}});
        if (!arrival.entities.empty()) {
            values.push_back({&option_for_key("expect"), "0.entity=" + arrival.entities, {}});
        }
    }
    if (!is_judged && finding.failure.kind == FailureKind::program) {
        for (const char* entry : {"0.column=*", "0.finite=true", "0.tick=last"}) {
            values.push_back({&option_for_key("expect"), entry, {}});
        }
    }
    return values;
}

/// A jump that is too low is lower still without any input, and nothing could mend that.
bool is_lost_by_shrinking(const Finding& finding, const Scenario& scenario,
                          const FailureFinder& finder) {
    const Failure& failure = finding.failure;
    if (failure.kind != FailureKind::expectation) {
        return false;
    }
    const Expectation& broken = *scenario.criteria.expectations.find(failure.marks.front());
    if (broken.after || !needs_its_own_input(broken, scenario)) {
        return false;
    }
    const auto fails_when_idle = [&](std::uint64_t ticks) {
        const std::optional<Failure> idle =
            finder.examine({{{Input{}, ticks}}, finding.clip.rate}).failure;
        return idle && idle->is_like(failure);
    };
    return fails_when_idle(1) || fails_when_idle(std::max<std::uint64_t>(finding.clip.length(), 1));
}

/// Further runs, to see whether an outcome is always the same.
constexpr std::int32_t repeats = 4;

using Outcome = std::optional<Failure>;

bool are_alike(const Outcome& a, const Outcome& b) {
    return a && b ? a->is_like(*b) && a->tick == b->tick : !a && !b;
}

std::string how_it_fails(const Outcome& outcome) {
    return outcome ? fmt::format("with \"{}\"", outcome->summary) : "not at all";
}

/// The Error for a clip that has had two outcomes. If fresh processes agree, it is about a leak.
Error unrepeatable(const Clip& clip, const Outcome& one, const Outcome& other,
                   const FailureFinder& finder, const Location& where) {
    if (finder.has_reused_process()) {
        const FailureFinder fresh_finder = finder.afresh();
        const Outcome fresh = fresh_finder.examine(clip).failure;
        if (are_alike(fresh, fresh_finder.examine(clip).failure)) {
            return state_leaks(
                where, fmt::format("after other runs an input fails {}, and in a fresh process {}",
                                   how_it_fails(are_alike(fresh, one) ? other : one),
                                   how_it_fails(fresh)));
        }
    }
    return {where,
            fmt::format("the input fails only sometimes: once {}, and once {}", how_it_fails(one),
                        how_it_fails(other)),
            "make the simulation deterministic first; `synctest` finds state that a model hides"};
}

/// Throws Error at `where` unless `finding` fails alike in several more runs, of which one is in a
/// fresh process.
void require_repeatable(const Finding& finding, const FailureFinder& finder,
                        const Location& where) {
    const FailureFinder fresh_finder = finder.afresh();
    for (std::int32_t run = 0; run < (finding.failure.is_time_out() ? 1 : repeats); ++run) {
        const Outcome again = (run == 0 ? fresh_finder : finder).examine(finding.clip).failure;
        if (!are_alike(again, finding.failure)) {
            throw unrepeatable(finding.clip, finding.failure, again, finder, where);
        }
    }
}

/// How `clip` fails. Throws Error if it passes at first and fails later.
std::optional<Failure> failure_of_clip(const Clip& clip, const FailureFinder& finder,
                                       const Location& where, const Warn& warn) {
    Examination first = finder.examine(clip, warn);
    Outcome failure = std::move(first.failure);
    for (const Violation& untested : first.untested) {
        if (!failure && untested.error) {
            throw Error(*untested.error);
        }
    }
    for (std::int32_t run = 0; run < repeats && !failure; ++run) {
        if (const Outcome late = finder.examine(clip).failure) {
            throw unrepeatable(clip, late, std::nullopt, finder, where);
        }
    }
    return failure;
}

/// Plays a route to its end as `check` would, so that its doubts are raised too.
void require_arrival(const Finding& route, const SearchRequest& request, const Scenario& scenario) {
    const Expectation arrival = arrival_of(request, route.failure);
    const FailureFinder finder(scenario, {&arrival, 1}, request.models, request.comparison);
    const Examination found = finder.examine(route.clip, request.warn);
    if (found.failure || !found.untested.empty()) {
        throw Error(arrival.where,
                    "a route gets there, but its replay would not pass: " +
                        (found.failure ? found.failure->summary : describe(found.untested.front())),
                    "give a goal that does not depend on the ticks after it");
    }
}

class ReplayKeeper {
public:
    ReplayKeeper(const SearchRequest& request, const Scenario& scenario,
                 const FailureFinder& finder)
        : request_(request), scenario_(scenario), finder_(finder) {}

    /// Returns where the rival's trace went, if one was written.
    std::filesystem::path save(const Finding& finding) {
        std::filesystem::path golden;
        if (const std::optional<std::string> trace = finder_.golden(finding.clip)) {
            golden = golden_of(request_.output);
            write_file(golden, *trace);
        }
        write_file(request_.output, replay_of(finding, request_, scenario_, finder_));
        since_saving_ = {};
        return golden;
    }

    void save_now_and_then(const Finding& finding) {
        constexpr double seconds_between_saves = 2;
        if (since_saving_.seconds() > seconds_between_saves) {
            save(finding);
        }
    }

private:
    const SearchRequest& request_;
    const Scenario& scenario_;
    const FailureFinder& finder_;
    Stopwatch since_saving_;
};

}  // namespace

std::string replay_of(const Finding& finding, const SearchRequest& request,
                      const Scenario& scenario, const FailureFinder& finder) {
    std::string comment = finding.failure.summary;
    if (const std::string flags = flags_to_repeat(scenario, request.comparison); !flags.empty()) {
        comment += (request.goal ? "\nIt gets there with" : "\nIt fails with") + flags;
    }
    return replay_text(scenario, values_for(finding, request, scenario, finder), finding.clip,
                       comment, request.output.parent_path());
}

SmallReplay make_small_replay(const SearchRequest& request, const Scenario& scenario,
                              const FailureFinder& finder, const Finding& finding) {
    require_repeatable(finding, finder, scenario.file);
    ReplayKeeper keeper(request, scenario, finder);
    const bool can_rewrite = !is_stream(request.output);
    if (can_rewrite) {
        keeper.save(finding);
    }
    const auto on_better = [&](const Finding& better) {
        if (can_rewrite) {
            keeper.save_now_and_then(better);
        }
    };
    double effort = request.effort;
    if (is_lost_by_shrinking(finding, scenario, finder)) {
        request.warn(scenario.file,
                     "that expectation fails even with no input, so the input is not simplified");
        effort = 0;
    }
    SmallReplay small{{}, finding.clip.length(), {}, {}};
    try {
        small.shrunk = shrink(finding, finder, effort, request.kept, on_better);
        if (!small.shrunk.interrupt) {
            require_repeatable(small.shrunk, finder, scenario.file);
        }
    } catch (const Error&) {
        // What has been saved since may fail only through a leak.
        if (can_rewrite && finder.has_reused_process()) {
            keeper.save(finding);
        }
        throw;
    }
    if (request.goal && !small.shrunk.interrupt) {
        require_arrival(small.shrunk, request, scenario);
    }
    small.text = replay_of(small.shrunk, request, scenario, finder);
    if (request.output != "-") {
        small.golden = keeper.save(small.shrunk);
    }
    warn_of_other_failures(small, request, scenario);
    return small;
}

SmallReplay shrink_recording(const SearchRequest& request) {
    const Scenario scenario = gather_search(request).build();
    require_deliverable(request, scenario);
    ProgramPool pool;
    const FailureFinder finder(scenario, scenario.criteria.expectations, request.models,
                               request.comparison, &pool);
    Clip clip = read_clip(scenario, request.warn);
    std::optional<Failure> failure = failure_of_clip(clip, finder, scenario.file, request.warn);
    if (!failure) {
        throw Error(scenario.file, "the replay does not fail, so there is nothing to shrink",
                    "it has to break an expectation, or to disagree with --exec or an --against "
                    "flag; a golden cannot judge other input");
    }
    require_reached(*failure, scenario);
    return make_small_replay(request, scenario, finder, {std::move(clip), std::move(*failure)});
}

bool is_of_measure(const Expectation& expectation, const Scenario& scenario) {
    return std::ranges::any_of(split(expectation.columns, ','), [&](std::string_view name) {
        return scenario.definitions.measures.find(name) != nullptr;
    });
}

bool needs_its_own_input(const Expectation& expectation, const Scenario& scenario) {
    return expectation.tick || expectation.from || expectation.to || expectation.at_last_tick ||
           expectation.after || is_of_measure(expectation, scenario);
}

void require_reached(const Failure& failure, const Scenario& scenario) {
    if (failure.kind == FailureKind::unreached && !scenario.circuit.until) {
        throw Error(scenario.file, failure.summary, "pass a larger --ticks, or expect it earlier");
    }
}

}  // namespace ticktape
