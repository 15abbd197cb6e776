#include "view/frames/frame_difference.hpp"

#include <algorithm>
#include <cmath>

#include "table/column_set.hpp"

namespace ticktape {
namespace {

constexpr double no_distance = std::numeric_limits<double>::infinity();

/// Stands for a difference that has no size, as between 0 and -0, or between two digests.
constexpr double least_distance = std::numeric_limits<float>::min();

std::string_view word_at(const FrameRow& row, std::size_t column) {
    for (const auto& [place, word] : row.words) {
        if (place == column) {
            return word;
        }
    }
    return {};
}

double distance_between(const FrameRow& a, const FrameRow& b, std::size_t index,
                        const FrameColumn& column) {
    const auto number_in = [&](const FrameRow& row) -> double {
        return column.is_binary32 ? static_cast<float>(row.cells[index]) : row.cells[index];
    };
    const double first = number_in(a);
    const double second = number_in(b);
    const std::string_view first_word = word_at(a, index);
    const std::string_view second_word = word_at(b, index);
    if (std::isfinite(first) && std::isfinite(second)) {
        const bool has_other_digits =
            !first_word.empty() && !second_word.empty() && first_word != second_word;
        const bool differs =
            first != second || std::signbit(first) != std::signbit(second) || has_other_digits;
        return differs ? std::max(least_distance, std::abs(first - second)) : 0;
    }
    if (std::isnan(first) && std::isnan(second) && first_word == second_word) {
        return 0;
    }
    return std::isfinite(first) || std::isfinite(second) ? no_distance : least_distance;
}

}  // namespace

std::optional<FrameDifference> largest_difference(const Frame& frame,
                                                  std::span<const FrameColumn> columns) {
    const auto middle = std::ranges::find(frame.rows, 1U, &FrameRow::side);
    const std::span<const FrameRow> a(frame.rows.begin(), middle);
    const std::span<const FrameRow> b(middle, frame.rows.end());
    if (a.empty() || b.empty()) {
        return std::nullopt;
    }
    const auto [in_a, in_b] = std::ranges::mismatch(a, b, {}, &FrameRow::entity, &FrameRow::entity);
    if (in_a != a.end() || in_b != b.end()) {
        const bool b_lacks_it = in_b == b.end() || (in_a != a.end() && in_a->entity < in_b->entity);
        return FrameDifference{no_distance, b_lacks_it ? in_a->entity : in_b->entity, ""};
    }
    std::optional<FrameDifference> largest;
    for (std::size_t row = 0; row < a.size(); ++row) {
        for (std::size_t i = 0; i < columns.size(); ++i) {
            const bool is_shared = columns[i].is_in[0] && columns[i].is_in[1];
            const double distance = is_shared ? distance_between(a[row], b[row], i, columns[i]) : 0;
            // Runs that are lined up by time have ticks of their own.
            if (distance > (largest ? largest->error : 0) && columns[i].name != tick_name) {
                largest = {distance, a[row].entity, columns[i].name};
            }
        }
    }
    return largest;
}

}  // namespace ticktape
