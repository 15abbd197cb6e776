#include "verify/causes/same_rotation.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"

namespace ticktape {
namespace {

constexpr double turn_in_degrees = 360;
constexpr double turn_in_radians = 2 * std::numbers::pi;

/// Of a turn, or of a unit quaternion. A smaller error may be rounding, or digits that are left
/// off.
constexpr double negligible_share = 2e-4;

/// How far from 1 a quaternion's squared length may be, if it is printed with two decimals.
constexpr double length_slack = 0.02;

constexpr std::size_t most_rotations_named = 4;

bool is_turns_apart(const Mismatch& cell, double turn) {
    const auto& [a, b] = cell.cells;
    const Wrap wrap{"", turn};
    return wrap.applies(a, b) && wrap.rest_between(a, b) <= negligible_share * turn;
}

}  // namespace

void SameRotationFinder::explain(RowPair& row) {
    if (angles_.size() < row.pairs().size()) {
        follow(row.pairs());
    }
    for (Quaternion& quaternion : quaternions_) {
        if (!quaternion.is_refuted) {
            explain_quaternion(row, quaternion);
        }
    }
    std::erase_if(row.mismatches, [&](const Mismatch& cell) {
        return !angles_[cell.column].is_refuted &&
               cell.distance > negligible_share * turn_in_radians && explains_angle(row, cell);
    });
}

void SameRotationFinder::follow(std::span<const ColumnPair> pairs) {
    const std::size_t known = angles_.size();
    for (const ColumnPair& pair : pairs.subspan(known)) {
        angles_.push_back({pair.name});
    }
    // A log that keeps naming new columns must not have them all searched each time.
    constexpr std::size_t most_searched_again = 1000;
    if (known > most_searched_again) {
        return;
    }
    for (const Quadruple& columns : find_quadruples(names_of(pairs))) {
        if (columns.back() >= known) {
            std::string glob = pairs[columns.front()].name;
            glob.back() = '?';
            glob.resize(glob.size() - (glob.ends_with(".?") ? 2 : 0));
            quaternions_.push_back({columns, std::move(glob)});
        }
    }
}

void SameRotationFinder::explain_quaternion(RowPair& row, Quaternion& quaternion) {
    const auto is_part = [&](const Mismatch& cell) {
        return std::ranges::count(quaternion.columns, cell.column) > 0;
    };
    const auto is_large_part = [&](const Mismatch& cell) {
        return is_part(cell) && cell.distance > negligible_share;
    };
    if (std::ranges::none_of(row.mismatches, is_large_part)) {
        return;
    }
    double squared_length = 0;
    for (const std::size_t column : quaternion.columns) {
        const Both<Reading> cells = {row.reading(0, column), row.reading(1, column)};
        squared_length += cells[0].value * cells[0].value;
        const bool is_opposite = cells[0].finite() && cells[1].finite() &&
                                 std::abs(cells[0].value + cells[1].value) <= negligible_share;
        quaternion.is_refuted = quaternion.is_refuted || !is_opposite;
    }
    quaternion.is_refuted = quaternion.is_refuted || std::abs(squared_length - 1) > length_slack;
    if (!quaternion.is_refuted) {
        if (!quaternion.first) {
            quaternion.first = row.key();
        }
        std::erase_if(row.mismatches, is_part);
    }
}

bool SameRotationFinder::explains_angle(const RowPair& row, const Mismatch& cell) {
    Angle& angle = angles_[cell.column];
    if (!angle.first) {
        angle.is_in_degrees = is_turns_apart(cell, turn_in_degrees);
        angle.first_value = cell.cells[0].value;
    }
    const double turn = angle.is_in_degrees ? turn_in_degrees : turn_in_radians;
    const bool are_counts =
        cell.cells[0].kind == CellKind::integer && cell.cells[1].kind == CellKind::integer;
    // An angle that has just been wrapped is within one turn of 0.
    const bool can_start =
        std::min(std::abs(cell.cells[0].value), std::abs(cell.cells[1].value)) <= turn;
    angle.is_refuted = (!angle.first && !can_start) || !std::isfinite(cell.distance) ||
                       cell.is_wrapped || !is_turns_apart(cell, turn) ||
                       (are_counts && !angle.is_in_degrees);
    if (angle.is_refuted) {
        return false;
    }
    if (!angle.first) {
        angle.first = row.key();
    }
    angle.has_varied = angle.has_varied || cell.cells[0].value != angle.first_value;
    return true;
}

void SameRotationFinder::conclude(const Difference& difference, std::vector<Cause>& causes) const {
    for (const Angle& angle : angles_) {
        if (angle.has_varied) {
            causes.push_back(
                {CauseKind::wrapped_angle,
                 fmt::format("{0} is whole turns apart from {1}, as if one trace wraps that angle. "
                             "--wrap '{0}={2}' allows it.",
                             printable(angle.name), difference.when(angle.first->moment),
                             angle.is_in_degrees ? "360" : "2pi"),
                 angle.first});
        }
    }
    for (const Quaternion& quaternion : quaternions_) {
        if (quaternion.first) {
            causes.push_back(
                {CauseKind::negated_quaternion,
                 fmt::format("{0} is q in one trace and -q in the other from {1}, which is one "
                             "rotation. --quaternion '{0}' allows it.",
                             printable(quaternion.glob), difference.when(quaternion.first->moment)),
                 quaternion.first});
        }
    }
    std::ranges::stable_sort(causes, {}, [](const Cause& cause) { return cause.at->moment; });
    if (causes.size() > most_rotations_named) {
        causes.erase(causes.begin() + most_rotations_named, causes.end());
    }
}

}  // namespace ticktape
