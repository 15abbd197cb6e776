// Two rows with one key, as the comparison shows them to those who watch it.
#pragma once

#include <algorithm>

#include "verify/diff/pairing.hpp"

namespace ticktape {

/// A cell that is different in the two traces.
struct Mismatch {
    std::size_t column;   ///< An index among the pairs.
    Both<Reading> cells;  ///< The second is negated, if its quaternion is nearer that way.
    double distance;      ///< Infinite unless both are finite numbers.
    bool is_digest;
    bool is_wrapped;  ///< Whether turns have been taken off the distance.

    /// For ranking. A digest comes last, since it only says that something else differs.
    [[nodiscard]] double severity() const { return is_digest ? -1 : distance; }
};

class RowPair {
public:
    /// Call it whenever the traces may have gained columns. `pairing` must outlive the row's use.
    void follow(const Pairing& pairing, const Both<TickReader>& traces);

    /// Shows a row of each tick that is given. The other side's cells are empty.
    void show(const Both<TickRows>& ticks, Both<std::optional<std::size_t>> rows,
              std::uint32_t step);

    [[nodiscard]] const Moment& moment() const { return *moment_; }
    [[nodiscard]] std::string_view entity() const { return entity_; }
    [[nodiscard]] std::string_view phase() const { return phase_; }
    [[nodiscard]] std::uint32_t repeat() const { return repeat_; }
    [[nodiscard]] std::uint32_t step() const { return step_; }
    [[nodiscard]] RowKey key() const {
        return {*moment_, std::string(entity_), repeat_, std::string(phase_), step_};
    }
    [[nodiscard]] std::span<const ColumnMatch> matches() const { return matches_; }
    [[nodiscard]] std::span<const ColumnPair> pairs() const { return pairs_; }

    /// Indexes among the pairs, in rising order. In all other pairs, both cells are empty.
    [[nodiscard]] std::span<const std::size_t> columns() const {
        return is_sparse_ ? filled_ : all_columns_;
    }

    /// Whether that side's trace has the row.
    [[nodiscard]] bool is_in(std::size_t side) const { return rows_[side].has_value(); }

    /// The cell of a pair.
    [[nodiscard]] std::string_view text(std::size_t side, std::size_t column) const {
        return cell(side, pairs_[column].index[side]);
    }

    /// The cell of any column, whether it is compared or not.
    [[nodiscard]] std::string_view text_of_match(std::size_t side, std::size_t match) const {
        return cell(side, matches_[match].index[side]);
    }

    [[nodiscard]] Reading reading(std::size_t side, std::size_t column) const {
        return read_cell_text(text(side, column));
    }

    /// Whether the trace marks the cell of a pair as a string.
    [[nodiscard]] bool is_quoted(std::size_t side, std::size_t column);

    /// Whether that side's row has cells, and all of them are in columns that are not compared.
    [[nodiscard]] bool is_filtered_out(std::size_t side) const;

    /// The first of the most severe mismatches. There must be one.
    [[nodiscard]] const Mismatch& worst() const {
        return *std::ranges::max_element(mismatches, {}, &Mismatch::severity);
    }

    std::vector<Mismatch> mismatches;  ///< In the order of the pairs.

    /// The cells that differ after all, if their column turns out to be binary64.
    std::vector<Mismatch> if_binary64;

private:
    [[nodiscard]] std::string_view cell(std::size_t side, std::size_t index) const {
        return index != no_column ? cells_[side][index] : std::string_view();
    }

    void find_filled_columns();

    std::span<const ColumnMatch> matches_;
    std::span<const ColumnPair> pairs_;
    Both<std::span<const std::size_t>> pairs_by_column_;
    Both<std::vector<bool>> is_value_;  ///< For each column: whether it is no part of the key.
    std::vector<std::size_t> all_columns_;

    const Both<TickRows>* ticks_ = nullptr;
    Both<std::optional<std::size_t>> rows_;
    Both<SpreadRow> cells_;
    bool is_sparse_ = false;
    std::vector<std::size_t> filled_;
    bool knows_quoted_ = false;
    Both<std::vector<std::size_t>> quoted_;  ///< Columns, in rising order.
    const Moment* moment_ = nullptr;
    std::string_view entity_;
    std::string_view phase_;
    std::uint32_t repeat_ = 0;
    std::uint32_t step_ = 0;
};

}  // namespace ticktape
