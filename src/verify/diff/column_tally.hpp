// The running totals of one column's differences.
#pragma once

#include "verify/diff/difference.hpp"
#include "verify/diff/row_pair.hpp"

namespace ticktape {

class ColumnTally {
public:
    void add(const Mismatch& mismatch, const RowKey& key);

    /// Takes in differences that came to light late.
    void merge(const ColumnTally& other);

    [[nodiscard]] std::uint64_t rows() const { return totals_.rows; }

    /// Whether a difference had a number that no binary32 prints as, on both sides.
    [[nodiscard]] bool looks_binary64() const { return looks_binary64_; }

    [[nodiscard]] ColumnDifference result(std::string name, bool binary64) const;

private:
    /// In binary32 and in binary64.
    using Ulps = Both<std::uint64_t>;

    ColumnDifference totals_;
    std::optional<Ulps> first_ulps_;
    std::optional<Ulps> largest_ulps_;
    bool looks_binary64_ = false;
};

}  // namespace ticktape
