// One trace, or two laid over each other, as charts.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "view/figure.hpp"
#include "view/reduced_trace.hpp"

namespace ticktape {

struct Overlay {
    std::span<const ReducedTrace> traces;
    std::span<const std::string> labels;

    /// The first trace's paths, if it has any. `scene` may be null.
    void draw_paths(Figure& figure, const Scene* scene, std::vector<Mark> marks = {}) const;

    /// One chart for each vector or lone column among `columns`. With entities, one for each
    /// column, with a line for each entity.
    void draw_columns(Figure& figure, std::span<const std::string> columns,
                      const std::string& time_name, const std::vector<Mark>& marks = {}) const;
};

}  // namespace ticktape
