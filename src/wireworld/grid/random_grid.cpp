#include "wireworld/grid/random_grid.hpp"

#include <algorithm>

#include "wireworld/grid/tile_store.hpp"

namespace ticktape {
namespace {

/// Each bit is set with a chance of 51/256, built up from the binary digits of that fraction.
std::uint64_t one_in_five(Random& random) {
    std::uint64_t bits = 0;
    for (std::uint32_t digits = 51 + 256; digits > 1; digits /= 2) {
        bits = digits % 2 != 0 ? bits | random.next() : bits & random.next();
    }
    return bits;
}

}  // namespace

Grid random_grid(std::int64_t width, std::int64_t height, std::uint64_t memory_limit) {
    Grid grid({}, memory_limit);
    const auto tiles_along = [](std::int64_t side) {
        return static_cast<std::uint64_t>(
            std::min<std::int64_t>((side + 63) / tile_size, UINT32_MAX));
    };
    grid.tiles().require_room(tiles_along(width) * tiles_along(height));
    grid.tiles().expect(tiles_along(width) * tiles_along(height));

    Random random(1);
    for (std::int64_t y = 0; y < height; ++y) {
        for (std::int64_t x = 0; x < width; x += tile_size) {
            const std::uint64_t inside =
                ~std::uint64_t{0} >> std::max<std::int64_t>(0, x + tile_size - width);
            const std::uint64_t wires = random.next() & inside;
            const std::uint64_t signals = wires & one_in_five(random);
            const std::uint64_t heads = signals & random.next();
            grid.tiles().add_cells({x, y}, {wires, heads, signals & ~heads});
        }
    }
    return grid;
}

}  // namespace ticktape
