// One run or two, tick by tick and in memory. Charts, pages and animations are made of these.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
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
    bool is_binary32 = true;  ///< Whether a binary32 can stand for each of its numbers.
};

/// A cell that `diff` found to differ.
struct DifferingCell {
    std::uint32_t column = 0;
    bool is_settled = true;  ///< False while that depends on the column being binary64.
};

struct FrameRow {
    std::size_t side = 0;  ///< Which run it is of.

    /// Empty for what belongs to the whole tick. It ends in the phase, or where rows may repeat in
    /// the row's number.
    std::string entity;

    std::vector<double> cells;  ///< For each column; `no_number` unless it is finite.

    /// The cells that a number cannot spell, with their columns.
    std::vector<std::pair<std::size_t, std::string>> words{};

    std::vector<DifferingCell> differing{};

    [[nodiscard]] bool comes_before(const FrameRow& other) const {
        return std::tie(side, entity) < std::tie(other.side, other.entity);
    }
};

/// Each list has the positions of some cells, in about a byte each. A cell further along the same
/// row is its distance. Any other is 0, and then the steps in y and x, folded so that small ones of
/// either sign are small. Numbers have seven bits a byte, the least first.
struct FrameGrid {
    std::shared_ptr<const std::string> wires;  ///< All cells that are not empty. Frames share it.
    std::string heads;
    std::string tails;
};

/// Stands for an error that has no size, as between 0 and -0, or between two digests.
inline constexpr double least_error = std::numeric_limits<float>::min();

/// A frame's rarest deviation from its neighbours, as a `SurpriseMeter` finds it.
struct Surprise {
    std::size_t channel = 0;  ///< The column, and the kind of deviation.
    double size = 0;
};

struct Frame {
    std::uint64_t number = 0;  ///< Among all frames, with those that have been dropped.
    double key = 0;            ///< The tick, as a rule.
    double seconds = 0;
    std::vector<FrameRow> rows{};  ///< By side and then by entity.
    std::array<std::string, 2> inputs{};
    std::array<std::unique_ptr<FrameGrid>, 2> grids{};
    double error = 0;  ///< The largest that `diff` found; infinite if it is not one of numbers.
    Surprise surprise{};
};

/// A moment to point out.
struct FrameMark {
    double key = 0;
    std::string label;
    std::string entity{};
    std::vector<std::string> columns{};  ///< The columns that it is about.
    std::uint32_t repeat = 0;            ///< Which of the entity's rows it is about, from 0.
    std::string phase{};
    std::optional<double> from{};  ///< The first tick, if it is only known to lie in a span.
    std::string input{};           ///< Of that span, with a line for each change.
};

struct Frames {
    std::vector<std::string> labels;  ///< Of the runs.
    bool is_of_report =
        false;  ///< If so, the first of two runs is the old one, and a lone run is new.
    bool needs_all_rows = false;      ///< Whether it is a difference if only one run has a tick.
    std::array<bool, 2> is_dotted{};  ///< Whether a run skips ticks, and its rows are not joined.
    std::string key_name;
    std::vector<FrameColumn> columns;  ///< Of both runs.
    std::vector<Frame> frames;         ///< By rising key.
    std::vector<FrameMark> marks;
    std::vector<std::string> notes;  ///< Sentences on what was left out.
    bool leaves_entities_out = false;
    bool has_word_keys = false;  ///< Frames whose keys are no numbers just count on.

    /// The run that is drawn faintly. With a single run, it is the one that is not there.
    [[nodiscard]] std::size_t ghost() const { return is_of_report && labels.size() > 1 ? 0 : 1; }

    [[nodiscard]] bool is_thinned() const { return frames.back().number + 1 > frames.size(); }
};

}  // namespace ticktape
