// A run as a page that plays it, or as a glTF animation.

#include <algorithm>
#include <iterator>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/io/output_file.hpp"
#include "base/limits.hpp"
#include "playback/failure_marks.hpp"
#include "tools/plot/plot.hpp"
#include "tools/plot/plot_sources.hpp"
#include "view/gltf/run_gltf.hpp"
#include "view/player/player.hpp"
#include "view/report_page.hpp"

namespace ticktape {
namespace {

std::vector<PlayedTable> played_sides(PlotSources& sources) {
    const auto short_name = [](const PlotSources::Side& side) {
        return std::filesystem::path(side.path).filename().string();
    };
    const bool needs_folders = sources.sides().size() > 1 && short_name(sources.sides().front()) ==
                                                                 short_name(sources.sides().back());
    std::vector<PlayedTable> tables;
    for (PlotSources::Side& side : sources.sides()) {
        const std::string label = needs_folders ? side.path : short_name(side);
        tables.push_back(side.run ? played_run(*side.run, label, sources.key())
                                  : played_file(*side.trace, label, sources.background()));
    }
    return tables;
}

void require_columns(Table& table, std::span<const std::string> patterns) {
    for (const std::string& pattern : patterns) {
        if (table.columns().matches(pattern).empty()) {
            throw no_such_column(pattern, table.columns(), "check it against the header")
                .at({"--columns"});
        }
    }
}

/// Marks are at ticks, so runs that are lined up by time get none.
void mark_broken_rules(PlotSources& sources, Frames& frames) {
    for (PlotSources::Side& side : sources.sides()) {
        if (side.run && frames.key_name == tick_name) {
            std::ranges::move(marks_of(side.run->finish(Extent::whole_run)),
                              std::back_inserter(frames.marks));
        }
    }
    std::ranges::stable_sort(frames.marks, {}, &FrameMark::key);
}

void write_gltf(ThinnedFrames frames, const StageOptions& stage, const std::filesystem::path& path,
                const Warn& warn) {
    const std::string bytes = glb_of_run(frames, stage);
    if (frames.is_thinned()) {
        frames.notes.push_back(fmt::format("There is room for {} of the {} ticks.",
                                           frames.frames.size(), frames.frames.back().number + 1));
    }
    for (const std::string& note : frames.notes) {
        warn({path.string()}, note);
    }
    write_file(path, bytes);
}

}  // namespace

void plot_motion(const PlotRequest& request, const TracePlotOptions& options,
                 const TraceSpace& space, std::span<const ModelType> models, const Warn& warn) {
    PlotSources sources(request, options.key, models, warn);
    require_columns(sources.sides().front().table(), options.columns);
    const StageOptions stage = stage_of(sources.background(), models, space);
    FrameOptions wanted{.most_bytes = limits::played_bytes, .columns = options.columns};
    if (picture_kind_of(request.out) == PictureKind::gltf) {
        write_gltf(read_frames(played_sides(sources), wanted), stage, request.out, warn);
        return;
    }
    const std::optional<Difference> difference = sources.difference_of_files(options.columns);
    wanted.marks_difference = !difference;
    if (difference) {
        wanted.marks = marks_of(*difference);
    }
    ThinnedFrames frames = read_frames(played_sides(sources), wanted);
    if (difference && difference->equal()) {
        frames.notes.emplace_back("The traces agree.");
    }
    mark_broken_rules(sources, frames);
    const std::string title = fmt::format("{}", fmt::join(frames.labels, " against "));
    write_file(request.out, player_page(title, [&](std::size_t most_bytes) {
                   return player_element(std::move(frames), stage, most_bytes);
               }));
}

}  // namespace ticktape
