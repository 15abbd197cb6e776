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
    void follow(const Pairing& pairing, const Both<TickReader>& traces) {
        matches_ = pairing.matches();
        pairs_ = pairing.pairs();
        for (std::size_t side = 0; side < 2; ++side) {
            const FileColumns& columns = traces[side].columns();
            for (std::size_t index = cells_[side].size(); index < columns.size(); ++index) {
                cells_[side].emplace_back();
                if (columns[index].role == ColumnRole::value) {
                    values_[side].push_back(index);
                }
            }
        }
    }

    /// Shows a row of each tick that is given. The other side's cells are empty.
    void show(const Both<TickRows>& ticks, Both<std::optional<std::size_t>> rows) {
        for (std::size_t side = 0; side < 2; ++side) {
            if (rows[side]) {
                ticks[side].spread(*rows[side], cells_[side]);
            } else {
                std::ranges::fill(cells_[side], std::string_view());
            }
        }
        const std::size_t side = rows[0] ? 0 : 1;
        moment_ = &ticks[side].moment();
        entity_ = ticks[side].entity(*rows[side]).name;
        if (rows[1] && ticks[1].entity(*rows[1]).name.empty()) {
            entity_ = {};  // Only the first trace has entities.
        }
        repeat_ = ticks[side].repeat(*rows[side]);
        present_ = {rows[0].has_value(), rows[1].has_value()};
        mismatches.clear();
        if_binary64.clear();
    }

    [[nodiscard]] const Moment& moment() const { return *moment_; }
    [[nodiscard]] std::string_view entity() const { return entity_; }
    [[nodiscard]] std::uint32_t repeat() const { return repeat_; }
    [[nodiscard]] RowKey key() const { return {*moment_, std::string(entity_), repeat_}; }
    [[nodiscard]] std::span<const ColumnMatch> matches() const { return matches_; }
    [[nodiscard]] std::span<const ColumnPair> pairs() const { return pairs_; }

    /// Whether that side's trace has the row.
    [[nodiscard]] bool is_in(std::size_t side) const { return present_[side]; }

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

    /// Whether that side's row has cells, and all of them are in columns that are not compared.
    [[nodiscard]] bool is_filtered_out(std::size_t side) const {
        for (std::size_t column = 0; column < pairs_.size(); ++column) {
            if (!text(side, column).empty()) {
                return false;
            }
        }
        return std::ranges::any_of(values_[side],
                                   [&](std::size_t index) { return !cells_[side][index].empty(); });
    }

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

    std::span<const ColumnMatch> matches_;
    std::span<const ColumnPair> pairs_;
    Both<std::vector<std::string_view>> cells_;
    Both<std::vector<std::size_t>> values_;  ///< The columns that are not part of the key.
    const Moment* moment_ = nullptr;
    std::string_view entity_;
    std::uint32_t repeat_ = 0;
    Both<bool> present_{};
};

}  // namespace ticktape
