// One run or two, tick by tick and in memory, for a page or an animation to be made of.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <ticktape/table/column.hpp>

namespace ticktape {

inline constexpr double no_number = std::numeric_limits<double>::quiet_NaN();

struct FrameColumn {
    std::string name;
    ColumnKind kind = ColumnKind::number;
    bool is_binary32 = true;      ///< Whether each of its numbers is written as one.
    std::array<bool, 2> is_in{};  ///< Whether each run has it.
};

struct FrameRow {
    std::size_t side = 0;       ///< Which run it is of.
    std::string entity;         ///< Empty for what belongs to the whole tick.
    std::vector<double> cells;  ///< For each column; `no_number` unless it is finite.
    std::vector<std::pair<std::size_t, std::string>>
        words{};  ///< Cells that a number cannot spell.

    [[nodiscard]] bool comes_before(const FrameRow& other) const {
        return std::tie(side, entity) < std::tie(other.side, other.entity);
    }
};

/// Cells as `CellList` writes them.
struct FrameGrid {
    std::shared_ptr<const std::string> wires;  ///< All that are not empty. Frames share it.
    std::string heads;
    std::string tails;
};

struct Frame {
    std::uint64_t number = 0;  ///< Among all frames, with those that have been dropped.
    double key = 0;            ///< The tick, as a rule.
    double seconds = 0;
    std::vector<FrameRow> rows{};  ///< By side and then by entity.
    std::array<std::string, 2> inputs{};
    std::array<std::unique_ptr<FrameGrid>, 2> grids{};
    double error = 0;    ///< The largest between the runs; infinite if it is not one of numbers.
    float surprise = 0;  ///< How much it stands out from its neighbours.
};

/// A moment to point out.
struct FrameMark {
    double key = 0;
    std::string label;
    std::string entity{};
    std::vector<std::string> columns{};  ///< Those that it is about.
};

struct Frames {
    std::vector<std::string> labels;  ///< Of the runs.
    std::string key_name;
    std::vector<FrameColumn> columns;  ///< Of both runs.
    std::vector<Frame> frames;         ///< By rising key.
    std::vector<FrameMark> marks;
    std::vector<std::string> notes;  ///< Sentences on what was left out.

    [[nodiscard]] bool is_thinned() const { return frames.back().number + 1 > frames.size(); }
};

}  // namespace ticktape
