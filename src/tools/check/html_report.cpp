// The page of a check. It runs the first failures again, beside their goldens.

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "run/loop/subject.hpp"
#include "run/scenario/choices.hpp"
#include "run/scenario/replay_paths.hpp"
#include "tools/check/ci_reports.hpp"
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
MomentSpan widen_plan(const Scenario& scenario, const CheckOptions& options, double failure,
                      RunPlan& plan) {
    const std::unique_ptr<Subject> subject =
        start_subject(scenario, plan, options.models, {ignore_warning});
    const std::string list = plan.columns.list ? plan.columns.list->text : "";
    const std::vector<std::string_view> patterns = split(list, ',');
    plan.columns = columns_to_play(*subject, scenario, {patterns.begin(), patterns.end()});

    const std::int64_t reach = subject->grid() != nullptr ? grid_reach : usual_reach;
    const auto tick = static_cast<std::int64_t>(std::clamp(failure, 0.0, 0x1p62));
    const std::int64_t first = std::max<std::int64_t>(0, tick - reach);
    plan.rows = {.from = static_cast<std::uint64_t>(first)};
    return {{first}, {tick + reach}};
}

/// A failed check, with its golden as the ghost.
struct PlayedCheck {
    PlayedCheck(const CheckResult& result, const CheckOptions& options)
        : scenario(load_replay(result.replay, options)),
          stage(stage_of(scenario, options.models, options.space)) {
        const FrameOptions wanted = options_for_report(
            result.difference ? &*result.difference : nullptr, result.violations);
        DiffOptions comparison = choose_comparison(scenario, options.models, options.comparison);
        RunPlan plan = scenario.plan;
        if (traits_of(plan.subject).shows_state) {
            comparison.span = widen_plan(scenario, options, wanted.marks.front().key, plan);
        }
        CheckedRun run(scenario, plan, {}, options.models, ignore_warning);
        std::vector<PlayedTrace> traces = {played_run(run, "this run")};
        if (result.difference) {
            traces.push_back(played_file(InputFile(stored_golden_of(result.replay)), "golden",
                                         comparison.table, scenario));
        }
        frames = read_frames(traces, comparison, wanted);
    }

    Scenario scenario;
    StageOptions stage;  ///< It refers to the scenario's scene.
    ThinnedFrames frames;
};

/// What `make` returns, or else nothing. A run that cannot be shown must not cost the whole report.
template <class Make>
auto if_possible(Make make) -> decltype(make()) {
    try {
        return make();
    } catch (const ProgramFailure&) {
        return {};
    } catch (const Error&) {
        return {};
    }
}

void add_failure(ReportPage& page, const CheckResult& result, const CheckOptions& options) {
    const bool is_charted = result.difference && page.has_room_for_picture();
    const bool is_played =
        (result.difference || !result.violations.empty()) && page.has_room_for_player();
    std::shared_ptr<PlayedCheck> check;
    if (result.verdict == Verdict::failed && (is_charted || is_played)) {
        check = if_possible([&] { return std::make_shared<PlayedCheck>(result, options); });
    }
    const MakePlayer player = [check](std::size_t most_bytes) {
        return if_possible(
            [&] { return player_element(std::move(check->frames), check->stage, most_bytes); });
    };
    page.add_section(result.replay.generic_string(), result.detail,
                     check && is_charted
                         ? chart_difference(check->frames, *result.difference, check->stage.scene)
                         : "",
                     check ? player : nullptr);
}

}  // namespace

std::string html_report(std::span<const CheckResult> results, const CheckOptions& options) {
    ReportPage page;
    std::string others;
    std::size_t listed = 0;
    for (const CheckResult& result : results) {
        if (!result.ok()) {
            add_failure(page, result, options);
        } else if (++listed <= 1000) {
            others += result.replay.generic_string() +
                      (result.summary.empty() ? "" : ": updated; " + result.summary) + '\n';
        }
    }
    if (listed > 0) {
        page.add_section("Passed", others + (listed > 1000 ? "...\n" : ""), "");
    }
    return page.html(tally_of(results, options.update), listed == results.size());
}

}  // namespace ticktape
