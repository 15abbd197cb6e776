// Naming the likely cause of a difference.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "verify/diff/difference.hpp"
#include "verify/diff/row_pair.hpp"

namespace ticktape {

/// One explanation, held against the rows as they stream by. It keeps a few numbers a column.
class Hypothesis {
public:
    virtual ~Hypothesis() = default;

    /// Sees each pair of rows that is parsed: all that differ, and those just before them. Returns
    /// false once it needs no more.
    virtual bool see(const RowPair& row) = 0;

    /// Sees a row that only `side` has. It must not look at the other side.
    virtual void see_lone(const RowPair& /*row*/, std::size_t /*side*/) {}

    /// Adds to `causes` if the evidence is clear.
    virtual void conclude(const Difference& difference, std::vector<Cause>& causes) const = 0;
};

std::unique_ptr<Hypothesis> zero_signs_hypothesis();
std::unique_ptr<Hypothesis> nan_hypothesis();
std::unique_ptr<Hypothesis> tick_shift_hypothesis(std::size_t columns);
std::unique_ptr<Hypothesis> mixed_up_columns_hypothesis(std::size_t columns);
std::unique_ptr<Hypothesis> too_few_digits_hypothesis();
std::unique_ptr<Hypothesis> noise_hypothesis(std::span<const ColumnPair> pairs);

/// Holds all the hypotheses, and believes the most specific one.
class CauseFinder {
public:
    explicit CauseFinder(std::span<const ColumnPair> pairs);

    void see(const RowPair& row);
    void see_lone(const RowPair& row, std::size_t side);

    /// `ends_in_mid_line` says which traces lack their last line end.
    [[nodiscard]] std::vector<Cause> conclude(const Difference& difference,
                                              Both<bool> ends_in_mid_line) const;

private:
    struct Candidate {
        std::unique_ptr<Hypothesis> hypothesis;
        bool open = true;  ///< Whether it wants more rows.
    };

    /// What has differed so far. Each rules out those before it.
    enum class Evidence : std::uint8_t { none, only_digests, values };

    std::vector<Candidate> candidates_;  ///< The most specific first.
    Candidate nan_;                      ///< A NaN is worth naming beside any other cause.
    RowKey last_shared_;
    Evidence evidence_ = Evidence::none;
};

}  // namespace ticktape
