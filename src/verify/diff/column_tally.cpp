#include "verify/diff/column_tally.hpp"

#include <cmath>
#include <optional>

namespace ticktape {
namespace {

/// Nothing for what has no ULPs.
std::optional<Both<std::uint64_t>> ulps_of(const Mismatch& mismatch) {
    const auto& [a, b] = mismatch.cells;
    if (!std::isfinite(mismatch.distance) ||
        (a.kind == CellKind::integer && b.kind == CellKind::integer && mismatch.distance > 0)) {
        return std::nullopt;
    }
    return Both<std::uint64_t>{ulps_between(nearest_binary32(a), nearest_binary32(b)),
                               ulps_between(a.value, b.value)};
}

}  // namespace

void ColumnTally::add(const Mismatch& mismatch, const RowKey& key) {
    const auto& [a, b] = mismatch.cells;
    if (totals_.rows++ == 0) {
        totals_.first = key;
        totals_.first_values = {std::string(a.text), std::string(b.text)};
        totals_.first_distance = mismatch.distance;
        first_ulps_ = ulps_of(mismatch);
    }
    if (totals_.rows == 1 || mismatch.distance > totals_.largest_distance) {
        totals_.largest_at = key;
        totals_.largest_distance = mismatch.distance;
        largest_ulps_ = ulps_of(mismatch);
    }
    // The first few are enough to tell, and a binary32 seldom takes more than nine digits.
    if (!looks_binary64_ && totals_.rows <= 64 && a.finite() && b.finite()) {
        const auto is_wide = [](const Reading& number) {
            return number.kind == CellKind::real && !is_faithful<float>(number);
        };
        const bool same_float = nearest_binary32(a) == nearest_binary32(b) && a.value != b.value;
        looks_binary64_ = (is_wide(a) && is_wide(b)) || same_float;
    }
}

void ColumnTally::merge(const ColumnTally& other) {
    const ColumnTally before = *this;
    if (other.rows() > 0 && (rows() == 0 || other.totals_.first < totals_.first)) {
        *this = other;
    }
    const ColumnTally& larger =
        before.rows() > 0 && before.totals_.largest_distance >= other.totals_.largest_distance
            ? before
            : other;
    totals_.rows = before.rows() + other.rows();
    totals_.largest_at = larger.totals_.largest_at;
    totals_.largest_distance = larger.totals_.largest_distance;
    largest_ulps_ = larger.largest_ulps_;
}

ColumnDifference ColumnTally::result(std::string name, bool binary64) const {
    const auto chosen = [binary64](const std::optional<Ulps>& ulps) {
        const std::size_t format = binary64 ? 1 : 0;
        return ulps ? std::optional((*ulps)[format]) : std::nullopt;
    };
    ColumnDifference result = totals_;
    result.name = std::move(name);
    result.first_ulps = chosen(first_ulps_);
    result.largest_ulps = chosen(largest_ulps_);
    result.binary64 = binary64;
    return result;
}

}  // namespace ticktape
