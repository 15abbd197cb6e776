// Two rows with one key, as the comparison shows them to those who watch it.
#pragma once

#include "verify/diff/pairing.hpp"

namespace ticktape {

/// A cell that is different in the two traces.
struct Mismatch {
    std::size_t column = 0;  ///< Among the pairs.
    Both<Reading> cells;
    double distance = 0;  ///< Infinite unless both are finite numbers.
    bool is_digest = false;
};

class RowPair {
public:
    RowPair(Both<FileTable>& traces, std::span<const ColumnPair> pairs)
        : traces_(traces), pairs_(pairs) {}

    [[nodiscard]] const RowKey& key() const { return traces_[0].key(); }
    [[nodiscard]] std::span<const ColumnPair> pairs() const { return pairs_; }

    [[nodiscard]] std::string_view text(std::size_t side, std::size_t column) const {
        return traces_[side].cell(pairs_[column].index[side]);
    }

    [[nodiscard]] Reading reading(std::size_t side, std::size_t column) const {
        return traces_[side].reading(pairs_[column].index[side]);
    }

    std::vector<Mismatch> mismatches;  ///< In the order of the pairs.

private:
    Both<FileTable>& traces_;
    std::span<const ColumnPair> pairs_;
};

}  // namespace ticktape
