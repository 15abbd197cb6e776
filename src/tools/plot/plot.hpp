// What `plot` does: charts, pages and animations of a run, or pictures of a grid.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "playback/played_tables.hpp"
#include "tools/plot/plot_grid.hpp"
#include "view/plot_traces.hpp"

namespace ticktape {

enum class PictureKind : std::uint8_t { charts, still, animation, page, gltf };

/// By the extension. Throws Error if that names none.
PictureKind picture_kind_of(const std::filesystem::path& path);

struct PlotRequest {
    std::span<const std::string> files;  ///< Traces, or whatever can be run.
    std::span<const Override> overrides;
    std::filesystem::path out;
};

// These throw Error.
void plot_charts(const PlotRequest& request, TracePlotOptions options,
                 std::span<const ModelType> models, const Warn& warn);
void plot_motion(const PlotRequest& request, const TracePlotOptions& options,
                 const TraceSpace& space, std::span<const ModelType> models, const Warn& warn);
void plot_pixels(const PlotRequest& request, const GridPlotOptions& options,
                 std::span<const ModelType> models, const RunHooks& hooks);

}  // namespace ticktape
