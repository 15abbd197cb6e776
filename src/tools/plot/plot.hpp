// What `plot` does: charts, pages and animations of a run, or pictures of a grid.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

#include "playback/playback.hpp"
#include "tools/plot/plot_grid.hpp"

namespace ticktape {

enum class PictureKind : std::uint8_t { charts, still, animation, page, gltf };

/// By the extension. Throws Error if that names none.
PictureKind picture_kind_of(const std::filesystem::path& path);

struct PlotRequest {
    std::span<const std::string> files;  ///< Traces, or whatever can be run.
    std::span<const Override> overrides;
    std::filesystem::path out;
};

struct TracePlotOptions {
    std::string key;                   ///< What `--key` says; may be empty.
    std::vector<std::string> columns;  ///< Names or globs. By default the first ones.
    TraceSpace space;
};

/// Whether the request is for a level alone. Throws Error.
bool is_of_level(const PlotRequest& request);

/// A level from above, as SVG or as a page. Throws Error.
void plot_level(const PlotRequest& request);

/// Charts, a page or glTF. Throws Error.
void plot_traces(const PlotRequest& request, const TracePlotOptions& options,
                 std::span<const ModelType> models, const Warn& warn);

/// A picture or an animation of a grid. Throws Error.
void plot_pixels(const PlotRequest& request, const GridPlotOptions& options,
                 std::span<const ModelType> models, const RunHooks& hooks);

}  // namespace ticktape
