// From one table or two to frames.
#pragma once

#include <cstddef>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <vector>

#include <ticktape/cell.hpp>

#include "table/table.hpp"
#include "table/table_options.hpp"
#include "view/frames/thinner.hpp"

namespace ticktape {

using CellVisitor = std::function<void(Point, Cell)>;

/// A table, and what else is known of its present row. The functions take that row's key.
struct PlayedTable {
    Table* table = nullptr;
    std::string label;
    std::size_t key_column = 0;
    std::function<double(double key)> seconds;
    std::function<std::string(double key)> input{};   ///< Optional.
    std::function<void(const CellVisitor&)> cells{};  ///< Optional: of a grid, row by row.
    std::vector<Rename> renames{};                    ///< From the first table's names to its own.
};

struct FrameOptions {
    std::size_t most_bytes = 0;  ///< In memory.
    std::size_t most_entities = 1000;
    std::vector<std::string> columns{};  ///< Names or globs. By default all, up to a limit.
    std::vector<FrameMark> marks{};      ///< Their entities and columns are never left out.
    bool marks_difference = false;       ///< Whether to add a mark where the tables first differ.
    double first_key = -std::numeric_limits<double>::infinity();
    double last_key = std::numeric_limits<double>::infinity();
};

struct ThinnedFrames : Frames {
    Thinner thinner;  ///< To go on with.
};

/// Rows of the two tables that have one key make one frame. There is at least one. Throws Error.
ThinnedFrames read_frames(std::span<const PlayedTable> tables, const FrameOptions& options);

}  // namespace ticktape
