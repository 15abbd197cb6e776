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

void add_clock(Grid& grid, Point corner, std::int64_t width) {
    for (std::int64_t x = 1; x <= width; ++x) {
        grid.set({corner.x + x, corner.y}, Cell::conductor);
        grid.set({corner.x + x, corner.y + 2}, Cell::conductor);
    }
    grid.set({corner.x + 1, corner.y}, Cell::tail);
    grid.set({corner.x + 2, corner.y}, Cell::head);
    grid.set({corner.x, corner.y + 1}, Cell::conductor);
    grid.set({corner.x + width + 1, corner.y + 1}, Cell::conductor);
}

Grid random_circuit(Random& random, Topology topology) {
    Grid grid(topology);
    for (std::int32_t wire = 0; wire < 14; ++wire) {
        Point at{random.between(-80, 80), random.between(-80, 80)};
        const Point step{random.between(-1, 1), random.between(-1, 1)};
        for (std::int64_t length = random.between(10, 120); length > 0; --length) {
            grid.set(at = {at.x + step.x, at.y + step.y}, Cell::conductor);
        }
        add_clock(grid, at, random.between(2, 30));
    }
    return grid;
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
