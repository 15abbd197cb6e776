// One explanation of a difference, held against the rows as they stream by.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "verify/diff/difference.hpp"
#include "verify/diff/row_pair.hpp"

namespace ticktape {

/// A row that only one trace has.
struct LoneRow {
    std::size_t side = 0;
    bool is_event = false;  ///< Whether the other should have it, and has not just yet to start.
};

/// A hypothesis keeps a few numbers a column. A row may have more columns than the one before.
class Hypothesis {
public:
    virtual ~Hypothesis() = default;

    /// Sees each pair of rows that is not skipped.
    virtual void see(const RowPair& row) = 0;

    virtual void see_lone(const RowPair& /*row*/, LoneRow /*lone*/) {}

    /// After the last row of each tick. Returns false once it needs no more.
    virtual bool end_tick(const Moment& moment) = 0;

    /// Whether ticks that are equal could change its mind just now, so that none may be skipped.
    [[nodiscard]] virtual bool needs_equal_ticks() const { return false; }

    /// Adds to `causes` if the evidence is clear.
    virtual void conclude(const Difference& difference, std::vector<Cause>& causes) const = 0;
};

std::unique_ptr<Hypothesis> zero_signs_hypothesis();
std::unique_ptr<Hypothesis> nan_hypothesis();
std::unique_ptr<Hypothesis> tick_shift_hypothesis();
std::unique_ptr<Hypothesis> mixed_up_columns_hypothesis();
std::unique_ptr<Hypothesis> too_few_digits_hypothesis();
std::unique_ptr<Hypothesis> noise_hypothesis();
std::unique_ptr<Hypothesis> shifted_ids_hypothesis();
std::unique_ptr<Hypothesis> unnamed_entities_hypothesis();

/// Equal but for the rounding that another engine adds.
inline bool is_about(double a, double b) {
    constexpr double relative_rounding = 1e-5;
    return std::abs(a - b) <= relative_rounding * std::max(std::abs(a), std::abs(b));
}

}  // namespace ticktape
