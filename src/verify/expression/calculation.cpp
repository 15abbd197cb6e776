#include "verify/expression/calculation.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cmath>
#include <limits>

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
        case Operation::multiply: result = a * b; break;
        case Operation::divide: result = a / b; break;
        case Operation::either: result = (a + b) - a * b; break;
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
        case Operation::previous: assert(false); break;
    }
}

}  // namespace

Slot Calculation::add_input(bool is_per_entity) {
    assert(room_ == 0);
    is_per_entity_.push_back(is_per_entity);
    return static_cast<Slot>(is_per_entity_.size() - 1);
}

Slot Calculation::constant(double value) {
    const auto [entry, is_new] = constants_.try_emplace(std::bit_cast<std::uint64_t>(value));
    if (is_new) {
        entry->second = add_input(false);
    }
    return entry->second;
}

Slot Calculation::apply(Operation operation, Slot a, Slot b) {
    const auto [entry, is_new] = results_.try_emplace({operation, a, b});
    if (is_new) {
        entry->second = add_input(is_per_entity_[a] || is_per_entity_[b]);
        steps_.push_back({operation, a, b, entry->second});
        looks_back_ = looks_back_ || operation == Operation::previous;
    }
    return entry->second;
}

void Calculation::make_room(std::size_t rows) {
    if (rows <= room_) {
        return;
    }
    room_ = std::max(rows, 2 * room_);
    cells_.assign(is_per_entity_.size() * room_, 0);
    for (const auto& [bits, slot] : constants_) {
        std::fill_n((*this)[slot], room_, std::bit_cast<double>(bits));
    }
}

void Calculation::run(const BlockShape& shape) {
    assert(shape.rows > 0 && shape.rows <= room_);
    for (Step& step : steps_) {
        if (step.operation == Operation::previous) {
            look_back(step, shape);
        } else {
            fill_slot(step.operation, (*this)[step.a], (*this)[step.b],
                      {(*this)[step.result], shape.rows});
        }
    }
}

void Calculation::look_back(Step& step, const BlockShape& shape) {
    const double* const now = (*this)[step.a];
    double* const result = (*this)[step.result];
    const double latest = step.before.empty() ? now[0] : step.before.back();
    if (!shape.is_one_tick) {
        result[0] = latest;
        std::copy_n(now, shape.rows - 1, result + 1);
    } else if (!is_per_entity_[step.a]) {
        std::fill_n(result, shape.rows, latest);
    } else {
        for (std::size_t row = 0; row < shape.rows; ++row) {
            const std::size_t earlier = shape.earlier_rows[row];
            result[row] = earlier == BlockShape::no_row ? now[row] : step.before[earlier];
        }
    }
    step.before.assign(now, now + shape.rows);
}

}  // namespace ticktape
