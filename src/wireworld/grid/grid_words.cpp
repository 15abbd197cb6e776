// First come the topology, the frame and the generation. Then each tile that has cells is a bit for
// each row that does, its position, and those rows. A word of 0 ends the tiles.
#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <ticktape/wireworld/grid_words.hpp>

#include "wireworld/grid/tile_store.hpp"

namespace ticktape {
namespace {

constexpr std::size_t grid_header_words = 8;
constexpr std::size_t words_per_row = 3;

std::uint64_t as_word(std::int64_t value) {
    return static_cast<std::uint64_t>(value);
}

void write_tile_words(const TileStore& tiles, TileId id, const detail::PutWords& put) {
    std::vector<std::uint64_t> tile_words = {0, as_word(tiles.position(id).x),
                                             as_word(tiles.position(id).y)};
    tile_words.reserve(tile_words.size() + words_per_row * tile_size);
    for (std::uint32_t y = 0; y < tile_size; ++y) {
        if (const CellRow row = tiles.row(id, y); row.wires != 0) {
            tile_words.front() |= std::uint64_t{1} << y;
            tile_words.insert(tile_words.end(), {row.wires, row.heads, row.tails});
        }
    }
    if (tile_words.front() != 0) {
        put(tile_words);
    }
}

class GridWordReader {
public:
    explicit GridWordReader(const detail::TakeWords& take) : take_(take) {}

    std::optional<Grid> read(std::uint64_t memory) {
        // The parts of a braced list are evaluated in order.
        Grid grid(Topology{within(0, 2 * far), within(0, 2 * far), within(0, 1) == 1}, memory);
        grid.frame = {within(-2 * far, far), within(-2 * far, far), within(0, 4 * far),
                      within(0, 4 * far)};
        grid.generation = word();
        for (std::uint64_t rows = word(); rows != 0 && is_sound_; rows = word()) {
            read_tile(grid.tiles(), rows);
        }
        const Rect box = grid.bounding_box();
        const bool fits = grid.topology().contains({box.left, box.top}) &&
                          grid.topology().contains({box.right() - 1, box.bottom() - 1});
        if (!is_sound_ || (!box.empty() && !fits)) {
            return std::nullopt;
        }
        return grid;
    }

private:
    static constexpr std::int64_t far = Point::limit;

    std::uint64_t word() {
        std::uint64_t value = 0;
        take_({&value, 1});
        return value;
    }

    std::int64_t within(std::int64_t least, std::int64_t most) {
        const auto value = static_cast<std::int64_t>(word());
        is_sound_ = is_sound_ && value >= least && value <= most;
        return std::clamp(value, least, most);
    }

    void read_tile(TileStore& tiles, std::uint64_t rows) {
        const TileId id = tiles.obtain(
            {within(-far / tile_size, far / tile_size), within(-far / tile_size, far / tile_size)});
        for (; rows != 0 && is_sound_; rows &= rows - 1) {
            std::array<std::uint64_t, words_per_row> planes{};
            take_(planes);
            const CellRow row{planes[0], planes[1], planes[2]};
            is_sound_ = (row.heads & row.tails) == 0 && row.masked(row.wires) == row;
            if (is_sound_) {
                tiles.set_row(id, static_cast<std::uint32_t>(std::countr_zero(rows)), row);
            }
        }
    }

    const detail::TakeWords& take_;
    bool is_sound_ = true;
};

}  // namespace

void detail::write_grid_words(const Grid& grid, const PutWords& put) {
    const auto& [width, height, wraps] = grid.topology();
    const Rect& frame = grid.frame;
    put(std::array<std::uint64_t, grid_header_words>{
        as_word(width), as_word(height), wraps ? 1U : 0U, as_word(frame.left), as_word(frame.top),
        as_word(frame.width), as_word(frame.height), grid.generation});
    for (const std::vector<TileId>& band : grid.tiles().bands()) {
        for (const TileId id : band) {
            write_tile_words(grid.tiles(), id, put);
        }
    }
    put(std::array<std::uint64_t, 1>{0});
}

std::optional<Grid> detail::read_grid_words(std::uint64_t memory, const TakeWords& take) {
    return GridWordReader(take).read(memory);
}

}  // namespace ticktape
