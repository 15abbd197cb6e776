#include "tools/search/small_replay.hpp"

#include <optional>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ticktape/error.hpp>

#include "base/io/output_file.hpp"
#include "run/scenario/replay_paths.hpp"
#include "run/scenario/replay_writer.hpp"
#include "run/scenario/scenario_input.hpp"

namespace ticktape {
namespace {

/// What `check` needs to fail in the same way, but a replay cannot say.
std::string flags_to_repeat(const Scenario& scenario, const DiffOptions& comparison) {
    std::string flags;
    if (const std::optional<std::string>& command = scenario.plan.subject.command) {
        flags += " --exec " + *command;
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

std::string replay_of(const Finding& finding, const SearchRequest& request,
                      const Scenario& scenario) {
    std::string comment = finding.failure.summary;
    if (const std::string flags = flags_to_repeat(scenario, request.comparison); !flags.empty()) {
        comment += "\nIt fails with" + flags;
    }
    return replay_text(scenario, finding.clip, comment, request.output.parent_path());
}

}  // namespace

SmallReplay make_small_replay(const SearchRequest& request, const Scenario& scenario,
                              const FailureFinder& finder, const Finding& finding) {
    require_repeatable(finding, finder, scenario.file);
    SmallReplay small{shrink(finding, finder, request.effort), finding.clip.length(), {}, {}};
    require_repeatable(small.shrunk, finder, scenario.file);
    small.text = replay_of(small.shrunk, request, scenario);
    if (request.output != "-") {
        if (const std::optional<std::string> trace = finder.golden(small.shrunk.clip)) {
            small.golden = golden_of(request.output);
            write_file(small.golden, *trace);
        }
        write_file(request.output, small.text);
    }
    return small;
}

SmallReplay shrink_recording(const SearchRequest& request) {
    const Scenario scenario = gather_search(request).build();
    require_deliverable(request, scenario);
    const FailureFinder finder(scenario, scenario.criteria.expectations, request.models,
                               request.comparison);
    Clip clip = read_clip(scenario, request.warn);
    std::optional<Failure> failure = failure_of_clip(clip, finder, scenario.file, request.warn);
    if (!failure) {
        throw Error(scenario.file, "the replay does not fail, so there is nothing to shrink",
                    "it has to break an expectation, or to disagree with --exec, --against-preset "
                    "or --against-set; a golden cannot judge other input");
    }
    require_reached(*failure, scenario);
    return make_small_replay(request, scenario, finder, {std::move(clip), std::move(*failure)});
}

void require_reached(const Failure& failure, const Scenario& scenario) {
    if (failure.kind == FailureKind::unreached && !scenario.circuit.until) {
        throw Error(scenario.file, failure.summary, "pass a larger --ticks, or expect it earlier");
    }
}

}  // namespace ticktape
