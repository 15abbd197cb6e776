// Arithmetic on many rows at once.
//
// Expressions become one list of steps, each of which fills a slot from one or two others. A slot
// has a number for each row of a block. So finding out what a step is costs next to nothing, and
// what several expressions have in common is worked out once.
//
// A truth is 1, 0 or NaN. Every step hands NaN on, and all are exact or correctly rounded.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <tuple>
#include <vector>

namespace ticktape {

using Slot = std::uint32_t;

enum class Operation : std::uint8_t {
    add,
    subtract,
    multiply,
    divide,
    least,
    greatest,
    less,
    less_or_equal,
    equal,
    either,
    negate,
    magnitude,
    root,
    truth,
    previous,  ///< In the tick before. Where there is none, it is the present value.
};

/// What the rows of a block are.
struct BlockShape {
    std::size_t rows = 0;
    bool is_one_tick = false;  ///< Otherwise each is the tick after that of the row before.

    /// For one tick: each entity's row in the block before, or `no_row`.
    std::span<const std::size_t> earlier_rows{};

    static constexpr std::size_t no_row = SIZE_MAX;
};

class Calculation {
public:
    /// A slot for the caller to fill.
    Slot add_input(bool is_per_entity);

    Slot constant(double value);
    Slot apply(Operation operation, Slot a, Slot b);
    Slot apply(Operation operation, Slot a) { return apply(operation, a, a); }

    /// Call it after the last slot is made. It may clear them all.
    void make_room(std::size_t rows);

    [[nodiscard]] double* operator[](Slot slot) { return cells_.data() + slot * room_; }
    [[nodiscard]] const double* operator[](Slot slot) const { return cells_.data() + slot * room_; }

    void run(const BlockShape& shape);

    /// Whether it has to be run for every tick.
    [[nodiscard]] bool looks_back() const { return looks_back_; }

private:
    struct Step {
        Operation operation;
        Slot a;
        Slot b;
        Slot result;
        std::vector<double> before{};  ///< For `previous`: `a` in the last block.
    };

    void look_back(Step& step, const BlockShape& shape);

    std::vector<Step> steps_;
    std::map<std::tuple<Operation, Slot, Slot>, Slot> results_;
    std::map<std::uint64_t, Slot> constants_;  ///< By their bits.
    std::vector<bool> is_per_entity_;          ///< For each slot.
    std::vector<double> cells_;
    std::size_t room_ = 0;  ///< Rows.
    bool looks_back_ = false;
};

}  // namespace ticktape
