// The page of a review. It plays each result's new side beside the old.

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/text.hpp"
#include "review/ci_reports.hpp"
#include "run/loop/subject.hpp"
#include "view/player/player.hpp"
#include "view/report_page.hpp"
#include "view/trace_charts.hpp"

namespace ticktape {
namespace {

/// Ticks before and after the failure that are played. A grid may have leapt over billions.
constexpr std::int64_t grid_reach = 2000;
constexpr std::int64_t usual_reach = 1'000'000;

/// To show anything, a model has to give every tick around the failure, whatever its golden keeps.
/// Returns those ticks.
MomentSpan widen_plan(const Scenario& scenario, std::span<const ModelType> models, double failure,
                      RunPlan& plan) {
    const std::unique_ptr<Subject> subject =
        start_subject(scenario, plan, models, {ignore_warning});
    const std::string list = plan.columns.list ? plan.columns.list->text : "";
    const std::vector<std::string_view> patterns = split(list, ',');
    plan.columns = columns_to_play(*subject, scenario, {patterns.begin(), patterns.end()});

    const std::int64_t reach = subject->grid() != nullptr ? grid_reach : usual_reach;
    const auto tick = static_cast<std::int64_t>(std::clamp(failure, 0.0, 0x1p62));
    const std::int64_t first = std::max<std::int64_t>(0, tick - reach);
    plan.rows = {.from = static_cast<std::uint64_t>(first)};
    return {{first}, {tick + reach}};
}

/// `rows` are those that an outside program is asked for.
ThinnedFrames frames_of(const CheckResult& result, std::span<const ModelType> models,
                        const RowChoice& rows) {
    const Evidence& evidence = *result.evidence;
    const Scenario& scenario = *evidence.scenario;
    const Difference* const difference = result.difference ? &*result.difference : nullptr;
    const FrameOptions wanted = options_for_report(difference, result.violations, scenario);
    DiffOptions comparison = evidence.comparison;
    const auto played = [&](const std::filesystem::path& trace, std::size_t side) {
        return played_file(InputFile(trace), difference->labels[side], comparison.table, scenario);
    };
    std::vector<PlayedTrace> traces;
    if (difference != nullptr) {
        traces.push_back(played(evidence.old_trace, 0));
    }
    if (!evidence.new_trace.empty()) {
        show_input(*traces.emplace_back(played(evidence.new_trace, 1)).file, comparison.table,
                   scenario);
        return read_frames(traces, comparison, wanted);
    }
    RunPlan plan = scenario.plan;
    plan.rows = rows;
    if (traits_of(plan.subject).shows_state) {
        comparison.span = widen_plan(scenario, models, wanted.marks.front().key, plan);
    }
    CheckedRun run(scenario, plan, {}, models, ignore_warning);
    traces.push_back(played_run(run, difference != nullptr ? difference->labels[1] : "this run"));
    return read_frames(traces, comparison, wanted);
}

Pictures draw(const CheckResult& result, std::span<const ModelType> models,
              const TraceSpace& space) {
    const Scenario& scenario = *result.evidence->scenario;
    const auto read = [&](const RowChoice& rows) {
        return if_possible(
            [&] { return std::make_shared<ThinnedFrames>(frames_of(result, models, rows)); });
    };
    std::shared_ptr<ThinnedFrames> frames = read({});
    if (!frames && scenario.plan.rows.skips_ticks()) {
        frames = read(scenario.plan.rows);  // A program may print only the rows of its golden.
    }
    if (!frames) {
        return {};
    }
    const StageOptions stage = stage_for_report(scenario, models, space);
    Pictures pictures;
    if (result.difference) {
        pictures.svg = chart_difference(*frames, *result.difference, stage.scene);
    }
    if (!frames->has_word_keys) {
        pictures.player = [frames, stage](std::size_t most_bytes) {
            return if_possible(
                [&] { return player_element(std::move(*frames), stage, most_bytes); });
        };
    }
    return pictures;
}

ReportSection section_of(const CheckResult& result, std::span<const ModelType> models,
                         const TraceSpace& space) {
    ReportSection section{result.replay.generic_string(), result.brief, result.detail};
    if (result.difference) {
        section.reason += describe_causes(*result.difference);
    }
    if (result.difference && result.ok()) {
        section.detail = describe(*result.difference);
    }
    for (const std::string& measure : describe_measures(result)) {
        section.reason += measure + '\n';
    }
    if (section.detail == result.brief) {
        section.detail.clear();
    }
    if (result.evidence && (result.difference || result.reason != Reason::unsteady) &&
        !result.has_crashed) {
        section.draw = [&result, models, &space] {
            return if_possible([&] { return draw(result, models, space); });
        };
    }
    return section;
}

}  // namespace

std::string html_report(const Review& review, std::span<const ModelType> models,
                        const TraceSpace& space) {
    Report report{review.tally, review.is_good(), review.advice};
    for (const Group& group : review.groups) {
        ReportGroup& listed =
            report.groups.emplace_back(ReportGroup{title_of(group, review), group.notes, {}});
        for (const CheckResult* result : group.members) {
            listed.sections.push_back(section_of(*result, models, space));
        }
    }
    constexpr std::size_t most_passed = 1000;
    std::size_t passed = 0;
    for (const CheckResult& result : review.results) {
        if (result.verdict == Verdict::passed && ++passed <= most_passed) {
            report.passed += result.replay.generic_string() + '\n';
        }
    }
    report.passed += passed > most_passed ? fmt::format("and {} more\n", passed - most_passed) : "";
    return report_page(report);
}

}  // namespace ticktape
