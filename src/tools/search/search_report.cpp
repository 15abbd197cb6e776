#include "tools/search/search_report.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"
#include "view/level_picture.hpp"
#include "view/player/player.hpp"
#include "view/report_page.hpp"

namespace ticktape {
namespace {

constexpr std::size_t most_pictures = 3;

std::string site_of(const ListedFinding& finding, const FuzzReport& report) {
    const std::string site = finding.site_text(report.levels[finding.level].rules.position.size());
    const std::string start =
        finding.start.empty() ? "" : "from " + without_controls(finding.start);
    return site + (site.empty() || start.empty() ? "" : ", ") + start;
}

std::string picture_of(const FuzzReport& report, std::size_t index, const SearchRequest& search,
                       const TraceSpace& space) {
    const SeenLevel& level = report.levels[index];
    const StageOptions stage = stage_for_report(*level.scenario, search.models, space);
    const std::vector<std::string>& names = level.rules.position;
    LevelView view{.title = level.scenario->scene.file().path.filename().string(),
                   .scene = names.size() == 3 ? stage.scene : nullptr,
                   .cell = level.rules.cell};

    // The picture's x runs to the right, its y is up, and its z runs down the page.
    const bool has_height = names.size() == 3;
    const Eigen::Index down = has_height && space.up != UpAxis::z ? 2 : 1;
    const bool is_from_above = to_lower(names[static_cast<std::size_t>(down)]).ends_with('z');
    view.is_z_negated =
        has_height ? space.up != UpAxis::y : !is_from_above && space.up != UpAxis::minus_y;
    view.axis_names = {names[0], names[static_cast<std::size_t>(down)]};
    const auto placed = [&](const math::Vec3& at) {
        const float height = has_height ? math::dot(at, level.rules.up) : 0;
        return math::Vec3(at.x(), height - stage.appearance.anchor_height,
                          view.is_z_negated ? -at[down] : at[down]);
    };
    for (const SeenPlace& place : level.places) {
        view.visited.push_back({placed(place.position), place.tick});
    }
    for (std::size_t number = 1; number <= report.findings.size(); ++number) {
        const ListedFinding& finding = report.findings[number - 1];
        if (finding.level == index && !finding.positions.empty()) {
            LevelMark& mark = view.marks.emplace_back(LevelMark{number, search.goal.has_value()});
            std::ranges::transform(finding.positions, std::back_inserter(mark.positions), placed);
            std::ranges::transform(finding.route, std::back_inserter(mark.route), placed);
        }
    }
    return level_picture(view);
}

Pictures player_of(const ListedFinding& finding, const SearchRequest& search,
                   const TraceSpace& space) {
    const Scenario& scenario = *finding.scenario;
    RunPlan plan = scenario.plan;
    plan.clip = &finding.clip;
    plan.ticks.reset();
    plan.rows = {};
    plan.columns = {};
    if (traits_of(plan.subject).shows_state) {
        plan.columns = columns_to_play(
            *start_subject(scenario, plan, search.models, {ignore_warning}), scenario, {});
    }
    FrameOptions wanted = options_for_report(nullptr, {}, scenario);
    if (finding.takeoff && !search.goal) {
        // The player opens at the first mark, and the end of a fall shows nothing of its cause.
        wanted.marks.push_back({static_cast<double>(*finding.takeoff),
                                fmt::format("tick {}: it leaves the ground", *finding.takeoff)});
    }
    wanted.marks.push_back({static_cast<double>(finding.failure.tick), finding.failure.summary});
    CheckedRun run(scenario, plan, {}, search.models, ignore_warning);
    const std::vector traces = {played_run(run, "this run")};
    auto frames =
        std::make_shared<ThinnedFrames>(read_frames(traces, {.table = plan.table}, wanted));
    return {"", [frames,
                 stage = stage_for_report(scenario, search.models, space)](std::size_t most_bytes) {
                return if_possible(
                    [&] { return player_element(std::move(*frames), stage, most_bytes); });
            }};
}

/// To run out of new places sounds like a whole search, even in one room of many.
std::string describe_confinement(const SeenLevel& level) {
    constexpr double small_share = 0.25;
    if (!level.rules.level || level.places.empty()) {
        return "";
    }
    const math::Vec3d first = level.places.front().position.cast<double>();
    Bounds seen{first, first};
    for (const SeenPlace& place : level.places) {
        seen = seen.with({place.position.cast<double>(), place.position.cast<double>()});
    }
    const math::Vec3d part = seen.max - seen.min;
    const math::Vec3d whole = level.rules.level->max - level.rules.level->min;
    if (part.x() * part.z() >= small_share * whole.x() * whole.z()) {
        return "";
    }
    return fmt::format(
        "It stayed within {:.0f} by {:.0f} of a level that is {:.0f} by {:.0f}. Check start.pos "
        "and body.step_height; --report shows where it went.\n",
        part.x(), part.z(), whole.x(), whole.z());
}

}  // namespace

std::string verdict_of(const FuzzReport& report, const SearchRequest& search) {
    const std::uint64_t findings = report.findings.size() + report.unlisted;
    std::string what = findings == 0 ? "No failure" : count_of(findings, "distinct failure");
    if (search.goal) {
        what =
            fmt::format("{} to {}", findings == 0 ? "No way found" : "A way", search.goal->text());
    }
    return fmt::format("{} in {} of up to {} ticks{}, with seed {}.", what,
                       count_of(report.runs, "run"), report.ticks,
                       report.starts > 0 ? ", from " + count_of(report.starts, "replay") : "",
                       report.seed);
}

std::string describe_extent(const FuzzReport& report, const SearchRequest& search) {
    std::string text;
    if (report.told_apart_by.empty()) {
        text = "No column tells places apart, so it did not explore; --places can name some.\n";
    } else {
        std::string growth = "and no new one in the last tenth of its runs";
        if (report.is_full) {
            growth = "and had no memory for more; coarser --places would take less";
        } else if (report.late_places > 0) {
            growth =
                fmt::format("and was still finding new ones: {} near the end", report.late_places);
        }
        text = fmt::format("It saw {}, {}.\nPlaces are told apart by {}.\n",
                           count_of(report.places, "place"), growth, report.told_apart_by);
    }
    if (report.findings.empty() && report.levels.size() == 1) {
        text += describe_confinement(report.levels.front());
    }
    for (const Closeness& closest : report.closest) {
        text += fmt::format("The closest came within {:.6g} of {}{}.\n", closest.margin,
                            search.goal ? "" : "breaking ", closest.text);
    }
    if (report.cut) {
        text += fmt::format("Some runs were cut short by a failure. The first was: {}\n",
                            report.cut->summary);
    }
    return text;
}

std::string describe_findings(const FuzzReport& report) {
    std::string text;
    std::size_t number = 0;
    for (const ListedFinding& finding : report.findings) {
        const std::string site = site_of(finding, report);
        text += fmt::format("{:3}. {}{}{}\n", ++number, site, site.empty() ? "" : ": ",
                            finding.failure.summary);
    }
    return text + (report.unlisted > 0 ? fmt::format("     and {} more\n", report.unlisted) : "");
}

std::string search_page(const FuzzReport& report, const SearchRequest& search,
                        const TraceSpace& space, std::span<const Warning> doubts) {
    Report page{verdict_of(report, search),
                doubts.empty() && report.replay.has_value() == search.goal.has_value(),
                describe_extent(report, search)};
    for (const Warning& doubt : doubts) {
        page.advice += located_message(doubt.where, doubt.message) + '\n';
    }
    for (std::size_t level = 0; level < report.levels.size(); ++level) {
        const bool is_blank = report.levels[level].rules.position.empty();
        if (!is_blank && page.pictures.size() < most_pictures) {
            page.pictures.push_back(picture_of(report, level, search, space));
        }
    }
    ReportGroup& group = page.groups.emplace_back();
    group.title = report.findings.size() > 1 ? "Failures" : "";
    group.are_alike = false;
    for (const ListedFinding& finding : report.findings) {
        const std::string name = search.goal ? "The route, which ends"
                                             : fmt::format("Failure {}", group.sections.size() + 1);
        group.sections.push_back(
            {name + ' ' + site_of(finding, report), finding.failure.summary, ""});
        group.sections.back().folded = {"Its replay", finding.replay};
        if (finding.failure.kind != FailureKind::program) {
            group.sections.back().draw = [&] {
                return if_possible([&] { return player_of(finding, search, space); });
            };
        }
    }
    return report_page(page);
}

}  // namespace ticktape
