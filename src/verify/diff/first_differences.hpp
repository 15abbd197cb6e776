// Keeping where each entity first differs, and the rows around the first difference.
#pragma once

#include <array>
#include <span>
#include <string>
#include <unordered_set>
#include <vector>

#include "verify/diff/difference.hpp"
#include "verify/diff/row_pair.hpp"

namespace ticktape {

class FirstDifferenceKeeper {
public:
    /// A row that has mismatches.
    void see(const RowPair& row);

    /// A row that only `side` has.
    void see_lone(const RowPair& row, std::size_t side, Absence absence);

    /// Ranks the first differences of the tick.
    void end_tick();

    /// A column's first difference that came to light after its tick.
    void see_late(const ColumnDifference& column);

    /// Null until a tick with a difference has ended.
    [[nodiscard]] const FirstDifference* first() const {
        return ranked_ > 0 ? first_differences_.data() : nullptr;
    }

    /// The cells of the earliest difference, the largest error first.
    [[nodiscard]] const std::vector<CellDifference>& first_cells() const { return first_cells_; }

    /// Fills in the first differences and the first cells. `difference` has its columns already.
    void hand_over(Difference& difference);

private:
    bool admits(std::string_view entity);

    std::vector<FirstDifference> first_differences_;
    std::size_t ranked_ = 0;  ///< How many first differences are of ticks that have ended.
    std::unordered_set<std::string> differing_entities_;
    bool has_more_ = false;
    std::vector<CellDifference> first_cells_;
};

/// This many ticks are shown on each side of the first difference.
inline constexpr std::size_t context_ticks = 2;

/// With entities, the rows that it keeps are those of the entity that differs first.
class ContextKeeper {
public:
    /// Call it when a tick has been compared. It may take `ticks`, and leave others in their place.
    void see(Both<TickRows>& ticks, Both<bool> present, const RowPair& row,
             const FirstDifferenceKeeper& first_differences);

    /// Fills in the context of `difference`, if it is of its earliest difference.
    void hand_over(Difference& difference);

private:
    struct KeptTicks {
        Both<TickRows> ticks;
        Both<bool> present{};
    };

    [[nodiscard]] std::optional<std::size_t> row_in(const TickRows& tick) const;
    void choose_columns(const Both<TickRows>& ticks, const RowPair& row,
                        const FirstDifferenceKeeper& first_differences);
    void add_row(const Both<TickRows>& ticks, Both<bool> present,
                 std::span<const ColumnPair> pairs);

    /// Which entity will differ is not known yet, so these are whole.
    std::array<KeptTicks, context_ticks> before_;
    std::size_t ticks_before_ = 0;

    std::optional<RowKey> focus_;
    std::size_t ticks_since_ = 0;       ///< Counts from the tick that differs.
    std::vector<std::size_t> columns_;  ///< Indexes among the pairs.
    std::vector<std::string> names_;
    std::vector<ContextRow> rows_;
};

}  // namespace ticktape
