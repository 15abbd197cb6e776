// A run of a grid as a PNG or an animated GIF.
#pragma once

#include <string_view>

#include "circuit/grid_picture.hpp"
#include "run/loop/model_subject.hpp"

namespace ticktape {

struct GridPlotOptions {
    bool animated = false;       ///< A frame for each row of the trace, and not just for the last.
    std::optional<Rect> crop;    ///< In cells, or in a window's pixels. By default all there is.
    std::optional<Scale> scale;  ///< By default what suits a screen.
    double frames_per_second = 10;
};

/// `8` or `1/4`. Throws Error.
Scale read_scale(std::string_view text);

/// `X,Y,WIDTH,HEIGHT`. Throws Error.
Rect read_crop(std::string_view text);

/// Frames a second. Throws Error.
double read_frame_rate(std::string_view text);

/// Does not finish `sink`. Throws Error.
void plot_grid(const Scenario& scenario, std::span<const ModelType> models,
               const GridPlotOptions& options, const RunHooks& hooks, Sink& sink);

}  // namespace ticktape
