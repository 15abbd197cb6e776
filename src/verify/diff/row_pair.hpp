// Two rows with one key, as the comparison shows them to those who watch it.
#pragma once

#include <algorithm>

#include "verify/diff/pairing.hpp"

namespace ticktape {

/// A cell that is different in the two traces.
struct Mismatch {
    std::size_t column;   ///< Among the pairs.
    Both<Reading> cells;  ///< The second is negated, if its quaternion is nearer that way.
    double distance;      ///< Infinite unless both are finite numbers.
    bool is_digest;
    bool is_wrapped;  ///< Whether turns have been taken off the distance.

    /// For ranking. A digest comes last, since it only says that something else differs.
    [[nodiscard]] double severity() const { return is_digest ? -1 : distance; }
};

class RowPair {
public:
    /// Call it whenever the traces may have gained columns. `pairs` must outlive their use.
    void follow(std::span<const ColumnPair> pairs, const Both<TickReader>& traces) {
        pairs_ = pairs;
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
    void show(const Both<TickRows>& ticks, Both<std::optional<std::size_t>> rows,
              bool has_entities) {
        for (std::size_t side = 0; side < 2; ++side) {
            if (rows[side]) {
                ticks[side].spread(*rows[side], cells_[side]);
            } else {
                std::ranges::fill(cells_[side], std::string_view());
            }
        }
        const std::size_t side = rows[0] ? 0 : 1;
        moment_ = &ticks[side].moment();
        entity_ = has_entities ? ticks[side].entity(*rows[side]).name : std::string_view();
        repeat_ = ticks[side].repeat(*rows[side]);
        has_entities_ = has_entities;
        mismatches.clear();
    }

    [[nodiscard]] const Moment& moment() const { return *moment_; }
    [[nodiscard]] std::string_view entity() const { return entity_; }
    [[nodiscard]] std::uint32_t repeat() const { return repeat_; }
    [[nodiscard]] RowKey key() const { return {*moment_, std::string(entity_), repeat_}; }
    [[nodiscard]] std::span<const ColumnPair> pairs() const { return pairs_; }

    /// Whether the column is compared, and is not part of the key.
    [[nodiscard]] bool is_value(std::size_t column) const {
        return !has_entities_ || !pairs_[column].names_entity;
    }

    [[nodiscard]] std::string_view text(std::size_t side, std::size_t column) const {
        const std::size_t index = pairs_[column].index[side];
        return index != no_column ? cells_[side][index] : std::string_view();
    }

    [[nodiscard]] Reading reading(std::size_t side, std::size_t column) const {
        return read_cell_text(text(side, column));
    }

    /// Whether that side's row has cells, and all of them are in columns that are not compared.
    [[nodiscard]] bool is_filtered_out(std::size_t side) const {
        for (std::size_t column = 0; column < pairs_.size(); ++column) {
            if (is_value(column) && !text(side, column).empty()) {
                return false;
            }
        }
        return std::ranges::any_of(values_[side],
                                   [&](std::size_t index) { return !cells_[side][index].empty(); });
    }

    /// The first of the most severe. There must be one.
    [[nodiscard]] const Mismatch& worst() const {
        return *std::ranges::max_element(mismatches, {}, &Mismatch::severity);
    }

    std::vector<Mismatch> mismatches;  ///< In the order of the pairs.

private:
    std::span<const ColumnPair> pairs_;
    Both<std::vector<std::string_view>> cells_;
    Both<std::vector<std::size_t>> values_;  ///< Those of them that are no key's.
    const Moment* moment_ = nullptr;
    std::string_view entity_;
    std::uint32_t repeat_ = 0;
    bool has_entities_ = false;
};

}  // namespace ticktape
