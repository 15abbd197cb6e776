#include "verify/expression/calculation.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <limits>
#include <utility>

#include <Eigen/Core>

namespace ticktape {
namespace {

/// `value`, unless `a` or `b` is NaN.
double unless_unordered(double a, double b, double value) {
    return std::isunordered(a, b) ? std::numeric_limits<double>::quiet_NaN() : value;
}

double truth_of(double a, double b, bool holds) {
    return holds ? 1 : unless_unordered(a, b, 0);
}

/// Eigen does these two at a time, and each is one correctly rounded operation on any processor.
void fill_slot(Operation operation, const double* first, const double* second,
               std::span<double> cells) {
    const Eigen::Map<const Eigen::ArrayXd> a(first, std::ssize(cells));
    const Eigen::Map<const Eigen::ArrayXd> b(second, std::ssize(cells));
    Eigen::Map<Eigen::ArrayXd> result(cells.data(), std::ssize(cells));
    const auto each = [&](auto formula) { result = a.binaryExpr(b, formula); };
    using X = double;
    switch (operation) {
        case Operation::add: result = a + b; break;
        case Operation::subtract: result = a - b; break;
        case Operation::multiply:
        case Operation::both: result = a * b; break;
        case Operation::divide: result = a / b; break;
        case Operation::either: result = (a + b) - a * b; break;
        case Operation::opposite: result = 1.0 - a; break;
        case Operation::negate: result = a * -1.0; break;
        case Operation::magnitude: result = a.abs(); break;
        case Operation::root: result = a.sqrt(); break;
        case Operation::least:
            each([](X x, X y) { return unless_unordered(x, y, std::min(x, y)); });
            break;
        case Operation::greatest:
            each([](X x, X y) { return unless_unordered(x, y, std::max(x, y)); });
            break;
        case Operation::less: each([](X x, X y) { return truth_of(x, y, x < y); }); break;
        case Operation::less_or_equal: each([](X x, X y) { return truth_of(x, y, x <= y); }); break;
        case Operation::equal: each([](X x, X y) { return truth_of(x, y, x == y); }); break;
        case Operation::truth: each([](X x, X) { return truth_of(x, x, std::abs(x) > 0); }); break;
        case Operation::missing: each([](X x, X) { return lacks_value(x) ? 1.0 : 0.0; }); break;
        case Operation::previous: assert(false); break;
    }
}

/// Gives each row of `result` what it had in the tick before. `before` is the last block's `now`.
template <class Cell>
void shift_back(const Cell* now, const std::vector<Cell>& before, bool is_per_entity,
                const BlockShape& shape, Cell* result) {
    const Cell latest = before.empty() ? now[0] : before.back();
    if (!shape.is_one_tick) {
        result[0] = latest;
        std::copy_n(now, shape.rows - 1, result + 1);
    } else if (!is_per_entity) {
        std::fill_n(result, shape.rows, latest);
    } else {
        for (std::size_t row = 0; row < shape.rows; ++row) {
            const std::size_t earlier = shape.earlier_rows[row];
            result[row] = earlier == BlockShape::no_row ? now[row] : before[earlier];
        }
    }
}

}  // namespace

Slot Calculation::add_input(bool is_per_entity) {
    assert(room_ == 0);
    const auto slot = static_cast<Slot>(slots_.size());
    slots_.push_back({slot, is_per_entity});
    return slot;
}

Slot Calculation::constant(const Number& number) {
    const auto [entry, is_new] = constants_.try_emplace(
        {std::bit_cast<std::uint64_t>(number.nearest), number.magnitude, number.error});
    if (is_new) {
        entry->second = add_input(false);
    }
    return entry->second;
}

Slot Calculation::bound(Slot cell, const Number& number, float as_binary32) {
    if (!number.is_wide() && number.nearest == as_binary32) {
        return constant(number);
    }
    bounds_.push_back({add_input(false), slots_[cell].origin, number, as_binary32});
    return bounds_.back().slot;
}

Slot Calculation::apply(Operation operation, Slot a, Slot b) {
    const auto [entry, is_new] = results_.try_emplace({operation, a, b});
    if (is_new) {
        entry->second = add_input(slots_[a].is_per_entity || slots_[b].is_per_entity);
        steps_.push_back({operation, a, b, entry->second});
    }
    if (operation == Operation::previous) {
        slots_[entry->second].origin = slots_[a].origin;
    }
    return entry->second;
}

void Calculation::clear() {
    has_gap_ = false;
    if (std::exchange(has_wide_, false)) {
        for (SlotState& slot : slots_) {
            slot.wide.clear();
        }
        fill_constants();
    }
}

void Calculation::make_room(std::size_t rows) {
    if (rows <= room_) {
        return;
    }
    room_ = std::max(rows, 2 * room_);
    cells_.assign(slots_.size() * room_, 0);
    fill_constants();
}

void Calculation::fill_constants() {
    for (const auto& [key, slot] : constants_) {
        const auto [bits, magnitude, error] = key;
        fill(slot, {std::bit_cast<double>(bits), Number::Form::exact, magnitude, error});
    }
}

void Calculation::fill(Slot slot, const Number& number) {
    set(slot, 0, number);
    spread(slot, room_);
}

void Calculation::keep_wide(Slot slot, std::size_t row, std::uint64_t magnitude, double error) {
    slots_[slot].wide.resize(room_);
    slots_[slot].wide[row] = {.magnitude = magnitude, .error = error};
    has_wide_ = true;
}

void Calculation::spread(Slot slot, std::size_t rows) {
    std::fill_n(cells(slot) + 1, rows - 1, cells(slot)[0]);
    if (std::vector<Number>& wide = slots_[slot].wide; !wide.empty()) {
        std::fill_n(wide.begin() + 1, rows - 1, wide.front());
    }
}

void Calculation::run(const BlockShape& shape) {
    assert(shape.rows > 0 && shape.rows <= room_);
    for (const Bound& bound : bounds_) {
        const bool is_rounded = slots_[bound.cell].form == Number::Form::binary32;
        fill(bound.slot,
             is_rounded ? Number{bound.as_binary32, Number::Form::binary32} : bound.number);
    }
    for (Step& step : steps_) {
        slots_[step.result].form =
            form_of(step.operation, slots_[step.a].form, slots_[step.b].form);
        if (step.operation == Operation::previous) {
            look_back(step, shape);
            continue;
        }
        if (step.operation == Operation::missing) {
            fill_slot(step.operation, cells(step.a), cells(step.a),
                      {cells(step.result), shape.rows});
            continue;
        }
        if (!run_in_binary64(step, shape.rows)) {
            for (std::size_t row = 0; row < shape.rows; ++row) {
                set(step.result, row, calculate(step.operation, at(step.a, row), at(step.b, row)));
            }
        }
        if (has_gap_) {
            hand_on_gaps(step, shape.rows);
        }
    }
}

/// False if binary64 will not do, since an operand or a result is wide.
bool Calculation::run_in_binary64(const Step& step, std::size_t rows) {
    if (!slots_[step.a].wide.empty() || !slots_[step.b].wide.empty()) {
        return false;
    }
    const std::span<double> results(cells(step.result), rows);
    fill_slot(step.operation, cells(step.a), cells(step.b), results);
    const bool may_widen = step.operation == Operation::add ||
                           step.operation == Operation::subtract ||
                           step.operation == Operation::multiply;
    if (!may_widen || slots_[step.result].form != Number::Form::exact) {
        return true;
    }
    return std::ranges::none_of(results,
                                [](double cell) { return std::abs(cell) >= first_wide_integer; });
}

void Calculation::look_back(Step& step, const BlockShape& shape) {
    SlotState& source = slots_[step.a];
    std::vector<Number>& wide_result = slots_[step.result].wide;
    const bool is_wide_now = !source.wide.empty();
    if (is_wide_now || !step.wide_before.empty()) {
        has_wide_ = true;
        source.wide.resize(room_);
        wide_result.resize(room_);
        step.wide_before.resize(step.before.size());
        shift_back(source.wide.data(), step.wide_before, source.is_per_entity, shape,
                   wide_result.data());
        step.wide_before.assign(source.wide.data(),
                                source.wide.data() + (is_wide_now ? shape.rows : 0));
    }
    const double* const now = cells(step.a);
    double* const result = cells(step.result);
    shift_back(now, step.before, source.is_per_entity, shape, result);
    step.before.assign(now, now + shape.rows);
    for (std::size_t row = 0; row < shape.rows; ++row) {
        if (is_absent_cell(result[row])) {
            set(step.result, row, at(step.a, row));
        }
        has_gap_ = has_gap_ || lacks_value(result[row]);
    }
}

/// What is worked out from a cell without a value has none either. Processors differ in which NaN
/// an operation gives, so this does not leave that to them. But `true or x` is true whatever `x`
/// would be, and `false and x` is false, so that one condition can guard another.
void Calculation::hand_on_gaps(const Step& step, std::size_t rows) {
    const bool is_logic = step.operation == Operation::both || step.operation == Operation::either;
    const double deciding = step.operation == Operation::either ? 1 : 0;
    for (std::size_t row = 0; row < rows; ++row) {
        const double a = cells(step.a)[row];
        const double b = cells(step.b)[row];
        if (!lacks_value(a) && !lacks_value(b)) {
            continue;
        }
        const double other = lacks_value(a) ? b : a;
        const bool is_no_number = std::isnan(other) && !lacks_value(other);
        double& result = cells(step.result)[row];
        if (is_logic && (other == deciding || is_no_number)) {
            result = other;
        } else {
            result = is_absent_cell(a) || is_absent_cell(b) ? absent_cell : empty_cell;
        }
    }
}

}  // namespace ticktape
