#include "support/grids.hpp"

#include "support/text_input.hpp"
#include "wireworld/formats/pattern.hpp"

namespace ticktape::testing {

void scatter(Grid& grid, const Rect& area, Random& random) {
    for (std::int64_t y = 0; y < area.height; ++y) {
        for (std::int64_t x = 0; x < area.width; ++x) {
            const std::int64_t roll = random.between(0, 19);
            Cell cell = roll < 11 ? Cell::conductor : Cell::empty;
            if (roll < 3) {
                cell = static_cast<Cell>(roll);
            }
            grid.set({area.left + x, area.top + y}, cell);
        }
    }
}

std::vector<CellEdit> cells_of(const Grid& grid) {
    std::vector<CellEdit> cells;
    grid.for_each_cell([&](Point position, Cell cell) { cells.push_back({position, cell}); });
    return cells;
}

Grid pattern(std::string_view text) {
    return read_pattern(text_file(text), {.warn = fail_on_warning});
}

Grid pattern_file(const std::string& path) {
    return read_pattern(InputFile(path), {.warn = fail_on_warning});
}

}  // namespace ticktape::testing
