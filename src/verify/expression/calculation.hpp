// Arithmetic on many rows at once.
//
// Expressions become one list of steps, each of which fills a slot from one or two others. A slot
// has a number for each row of a block. So finding out what a step is costs next to nothing, and
// what several expressions have in common is worked out once.
//
// `calculate` says what a step gives. Nearly every number is just a binary64, so a slot keeps those
// in a row and a step runs over them directly. Only a slot with a wide number goes row by row.
#pragma once

#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <tuple>
#include <vector>

#include "verify/expression/number.hpp"

namespace ticktape {

using Slot = std::uint32_t;

// A cell without a value is one of these two NaNs, which no arithmetic makes of itself.

/// The cell should have had a value.
inline constexpr auto empty_cell = std::bit_cast<double>(std::uint64_t{0x7ff8'0000'0000'e397});

/// The cell is of something that is not there, so `previous` does not look back to it.
inline constexpr auto absent_cell = std::bit_cast<double>(std::uint64_t{0x7ff8'0000'0000'ab5e});

constexpr bool is_absent_cell(double cell) {
    return std::bit_cast<std::uint64_t>(cell) == std::bit_cast<std::uint64_t>(absent_cell);
}

inline bool lacks_value(double cell) {
    return std::isnan(cell) &&
           (is_absent_cell(cell) ||
            std::bit_cast<std::uint64_t>(cell) == std::bit_cast<std::uint64_t>(empty_cell));
}

/// What the rows of a block are.
struct BlockShape {
    std::size_t rows = 0;
    bool is_one_tick = false;  ///< Otherwise each row is the tick after that of the row before.

    /// For one tick: each entity's row in the block before, or `no_row`.
    std::span<const std::size_t> earlier_rows{};

    static constexpr std::size_t no_row = SIZE_MAX;
};

/// Make all slots first. Then for each block: `clear`, `make_room`, `set` the inputs, and `run`.
class Calculation {
public:
    /// A slot for the caller to fill.
    Slot add_input(bool is_per_entity);

    Slot constant(const Number& number);

    /// A constant to compare `cell` with: `as_binary32` if the cell is a binary32, else `number`.
    Slot bound(Slot cell, const Number& number, float as_binary32);

    /// Where there is no tick before, `previous` gives the present value.
    Slot apply(Operation operation, Slot a, Slot b);
    Slot apply(Operation operation, Slot a) { return apply(operation, a, a); }

    /// Forgets the inputs of the last block.
    void clear();

    /// The inputs are lost if there was less room before.
    void make_room(std::size_t rows);

    void set(Slot slot, std::size_t row, const Number& number) {
        cells(slot)[row] = number.nearest;
        if (lacks_value(number.nearest)) {
            has_gap_ = true;
            return;
        }
        slots_[slot].form = number.form;
        if (number.is_wide()) {
            keep_wide(slot, row, number.magnitude, number.error);
        }
    }

    void set(Slot slot, std::size_t row, float number) {
        cells(slot)[row] = number;
        slots_[slot].form = Number::Form::binary32;
    }

    /// Copies the first row of `slot` to all of its `rows`.
    void spread(Slot slot, std::size_t rows);

    void run(const BlockShape& shape);

    [[nodiscard]] Number at(Slot slot, std::size_t row) const {
        const SlotState& state = slots_[slot];
        Number number = state.wide.empty() ? Number{} : state.wide[row];
        number.nearest = (*this)[slot][row];
        number.form = state.form;
        return number;
    }

    /// The nearest binary64 for each row.
    [[nodiscard]] const double* operator[](Slot slot) const { return cells_.data() + slot * room_; }

private:
    struct SlotState {
        Slot origin = 0;  ///< The slot whose values it repeats a tick or more later, or itself.
        bool is_per_entity = false;
        Number::Form form = Number::Form::exact;
        std::vector<Number> wide{};  ///< By row. Empty unless the block has a wide number.
    };

    struct Step {
        Operation operation;
        Slot a;
        Slot b;
        Slot result;

        // For `previous`: the slot `a` in the last block.
        std::vector<double> before{};
        std::vector<Number> wide_before{};
    };

    struct Bound {
        Slot slot;
        Slot cell;
        Number number;
        float as_binary32;
    };

    double* cells(Slot slot) { return cells_.data() + slot * room_; }
    void keep_wide(Slot slot, std::size_t row, std::uint64_t magnitude, double error);
    void fill(Slot slot, const Number& number);
    void fill_constants();
    bool run_in_binary64(const Step& step, std::size_t rows);
    void look_back(Step& step, const BlockShape& shape);
    void hand_on_gaps(const Step& step, std::size_t rows);

    std::vector<SlotState> slots_;
    std::vector<Step> steps_;
    std::vector<Bound> bounds_;
    std::map<std::tuple<Operation, Slot, Slot>, Slot> results_;

    /// By the bits of `nearest`, the magnitude and the error.
    std::map<std::tuple<std::uint64_t, std::uint64_t, double>, Slot> constants_;

    std::vector<double> cells_;  ///< Slot after slot.
    std::size_t room_ = 0;       ///< Rows in each slot.
    bool has_wide_ = false;      ///< Whether some slot has a wide number in this block.
    bool has_gap_ = false;       ///< Whether some cell has no value in this block.
};

}  // namespace ticktape
