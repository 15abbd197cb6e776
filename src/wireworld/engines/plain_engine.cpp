// The `plain` engine: the rule as it is stated, one cell at a time. It is the yardstick that the
// other engines are tested against, so it uses nothing but Grid's public functions.

#include "wireworld/engines/engines.hpp"

namespace ticktape {
namespace {

std::int32_t heads_around(const Grid& grid, Point centre) {
    std::int32_t heads = 0;
    for (std::int64_t dy = -1; dy <= 1; ++dy) {
        for (std::int64_t dx = -1; dx <= 1; ++dx) {
            const bool is_centre = dx == 0 && dy == 0;
            heads += !is_centre && grid.at({centre.x + dx, centre.y + dy}) == Cell::head ? 1 : 0;
        }
    }
    return heads;
}

class PlainEngine final : public StretchEngine {
    Stretch compute(Grid& grid, std::uint64_t /*generations*/) override {
        std::vector<CellEdit> changes;
        std::uint64_t cells = 0;
        grid.for_each_cell([&](Point position, Cell cell) {
            ++cells;
            if (cell == Cell::head) {
                changes.push_back({position, Cell::tail});
            } else if (cell == Cell::tail) {
                changes.push_back({position, Cell::conductor});
            } else if (const auto heads = heads_around(grid, position); heads == 1 || heads == 2) {
                changes.push_back({position, Cell::head});
            }
        });
        for (const CellEdit& change : changes) {
            grid.set(change.position, change.cell);
        }
        return {"plain", 1, cells};
    }
};

}  // namespace

std::unique_ptr<StretchEngine> make_plain_engine(const EngineOptions& /*options*/) {
    return std::make_unique<PlainEngine>();
}

}  // namespace ticktape
