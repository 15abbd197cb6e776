// Comparing two CSV traces, from any program.
#pragma once

#include <array>

#include "io/input_file.hpp"

namespace ticktape {

struct CellDifference {
    std::string column;
    std::array<std::string, 2> values;
};

/// What one trace has and the other lacks.
struct Surplus {
    std::vector<std::string> columns;
    std::uint64_t rows = 0;
    std::int64_t first_tick = 0;  ///< Of those rows.
};

struct Difference {
    std::array<std::string, 2> names;
    std::array<Surplus, 2> only_in;

    std::uint64_t shared_rows = 0;
    std::uint64_t shared_columns = 0;  ///< Not counting `tick`.
    std::uint64_t differing_rows = 0;
    std::int64_t first_tick = 0;              ///< Of the differing rows.
    std::vector<CellDifference> first_cells;  ///< All that differ in that tick.

    [[nodiscard]] bool equal() const;
};

/// Matches columns by name and rows by tick, and compares the cells with `same_value`. Throws Error
/// on a ragged row, on ticks that do not rise, and if there is nothing to compare.
Difference diff_traces(InputFile a, InputFile b);

/// The difference for people to read, in lines that end with LF.
std::string describe(const Difference& difference);

}  // namespace ticktape
