// One trace or two, from any program, as SVG.
#pragma once

#include <span>
#include <string>

#include "table/table.hpp"
#include "view/figure.hpp"

namespace ticktape {

struct TracePlotOptions {
    std::string key;  ///< The column across the charts. By default each table's own key.
    std::vector<std::string>
        columns;                    ///< Names or globs. By default the first ones that are numbers.
    std::vector<std::string> path;  ///< Two columns for the map. By default those that look it.
    const Scene* scene = nullptr;
    std::vector<std::string> featured{};  ///< The entities to stand out. By default the first ones.
};

/// Reads the tables to their ends. Throws Error.
std::string plot_traces(std::span<Table* const> traces, const TracePlotOptions& options);

}  // namespace ticktape
