// Keeping where each entity first differs.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "verify/diff/difference.hpp"
#include "verify/diff/row_pair.hpp"

namespace ticktape {

class PartingKeeper {
public:
    /// A row that has mismatches.
    void see(const RowPair& row);

    /// A row that only `side` has.
    void see_lone(const RowPair& row, std::size_t side);

    /// Ranks the partings of the tick.
    void end_tick();

    /// A column's first difference that came to light after its tick.
    void see_late(const ColumnDifference& column);

    /// Null until a tick with a difference has ended.
    [[nodiscard]] const Parting* first() const { return ranked_ > 0 ? partings_.data() : nullptr; }

    /// Those of the first parting, the largest error first.
    [[nodiscard]] const std::vector<CellDifference>& first_cells() const { return first_cells_; }

    /// Fills in the partings and the first cells. `difference` has its columns already.
    void hand_over(Difference& difference);

private:
    bool admits(std::string_view entity);

    std::vector<Parting> partings_;
    std::size_t ranked_ = 0;  ///< How many are of ticks that have ended.
    std::set<std::string, std::less<>> parted_;
    bool has_more_ = false;
    std::vector<CellDifference> first_cells_;
};

}  // namespace ticktape
