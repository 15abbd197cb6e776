// The frames of one trace or two, as charts in SVG.
#pragma once

#include <string>
#include <vector>

#include "view/frames/frame_reader.hpp"

namespace ticktape {

class Scene;

/// Besides the featured entities, so many are drawn faintly.
inline constexpr std::size_t most_faint = 200;

struct ChartOptions {
    std::vector<std::string> columns;  ///< Names or globs. By default the first ones.
    std::vector<std::string> path;     ///< Two columns for the map. By default positions.
    const Scene* scene = nullptr;
};

/// The paths from above, and columns against time. Throws Error.
std::string chart_traces(const ThinnedFrames& frames, const ChartOptions& options);

/// The error against time, both traces' paths, and the columns that differ first. It is empty if
/// there is nothing to draw. `scene` may be null.
std::string chart_difference(const Frames& frames, const Difference& difference,
                             const Scene* scene);

}  // namespace ticktape
