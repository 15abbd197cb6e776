#include "tools/check/check_player.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <vector>

#include "base/text.hpp"
#include "playback/failure_marks.hpp"
#include "playback/played_tables.hpp"
#include "run/scenario/choices.hpp"
#include "run/scenario/replay_paths.hpp"
#include "table/files/file_table.hpp"
#include "view/player/player.hpp"

namespace ticktape {
namespace {

/// Ticks before and after the failure that are played. A grid may have leapt over billions.
constexpr double grid_reach = 2000;
constexpr double usual_reach = 1'000'000;

std::vector<FrameMark> marks_of_result(const CheckResult& result) {
    std::vector<FrameMark> marks = marks_of(result.violations);
    if (result.difference) {
        std::ranges::move(marks_of(*result.difference), std::back_inserter(marks));
    }
    std::ranges::stable_sort(marks, {}, &FrameMark::key);
    return marks;
}

/// To show anything, a model has to give every tick around the failure, whatever its golden keeps.
void widen_plan(const Scenario& scenario, const CheckOptions& options, RunPlan& plan,
                FrameOptions& frames) {
    const std::unique_ptr<Subject> subject =
        start_subject(scenario, plan, options.models, {ignore_warning});
    const std::string list = plan.columns.list ? plan.columns.list->text : "";
    const std::vector<std::string_view> patterns = split(list, ',');
    plan.columns = columns_to_play(*subject, scenario, {patterns.begin(), patterns.end()});

    const double reach = subject->grid() != nullptr ? grid_reach : usual_reach;
    const double failure = frames.marks.empty() ? 0 : frames.marks.front().key;
    frames.first_key = std::max(0.0, failure - reach);
    frames.last_key = failure + reach;
    plan.rows = {.from = static_cast<std::uint64_t>(frames.first_key)};
}

std::string play_check(const CheckResult& result, const CheckOptions& options,
                       std::size_t most_bytes) {
    const Scenario scenario = load_replay(result.replay, options);
    FrameOptions frames = options_for_report(marks_of_result(result));
    RunPlan plan = scenario.plan;
    if (!plan.subject.command) {
        widen_plan(scenario, options, plan, frames);
    }
    CheckedRun run(scenario, plan, {}, options.models, ignore_warning);
    std::vector<PlayedTable> tables = {played_run(run, "this run")};
    std::optional<FileTable> golden;
    if (result.difference) {
        const DiffOptions comparison =
            choose_comparison(scenario, options.models, options.comparison);
        golden.emplace(InputFile(stored_golden_of(result.replay)), comparison.table_of(0));
        tables.push_back(played_file(*golden, "golden", scenario));
    }
    return player_element(read_frames(tables, frames),
                          stage_of(scenario, options.models, options.space), most_bytes);
}

}  // namespace

std::string player_of_check(const CheckResult& result, const CheckOptions& options,
                            std::size_t most_bytes) {
    // The verdict stands, and the rest of the report is worth having.
    try {
        return play_check(result, options, most_bytes);
    } catch (const ProgramFailure&) {
        return "";
    } catch (const Error&) {
        return "";
    }
}

}  // namespace ticktape
