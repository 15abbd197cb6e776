// Keeping the rows around the first difference. With entities, they are that entity's own.

#pragma once

#include <array>
#include <span>
#include <vector>

#include "verify/diff/equal_rows.hpp"
#include "verify/diff/parting_keeper.hpp"

namespace ticktape {

class ContextKeeper {
public:
    /// Call it when a tick has been compared. It may take `ticks`, and leave others in their place.
    void see(Both<TickRows>& ticks, Both<bool> present, const RowPair& row,
             const PartingKeeper& partings);

    /// Fills in the context of `difference`, if it is of its first parting.
    void hand_over(Difference& difference);

private:
    struct KeptTicks {
        Both<TickRows> ticks;
        Both<bool> present{};
    };

    [[nodiscard]] std::optional<std::size_t> row_in(const TickRows& tick) const;
    void choose_columns(const Both<TickRows>& ticks, const RowPair& row,
                        const PartingKeeper& partings);
    void add_row(const Both<TickRows>& ticks, Both<bool> present,
                 std::span<const ColumnPair> pairs);

    /// Which entity will differ is not known yet, so these are whole.
    std::array<KeptTicks, rows_held_back> before_;
    std::size_t ticks_before_ = 0;

    std::optional<RowKey> focus_;
    std::size_t ticks_since_ = 0;       ///< From the one that differs on.
    std::vector<std::size_t> columns_;  ///< Among the pairs.
    std::vector<std::string> names_;
    std::vector<ContextRow> rows_;
};

}  // namespace ticktape
