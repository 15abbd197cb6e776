#include "wireworld/hashlife/leaf_side.hpp"

#include <array>
#include <bit>
#include <optional>
#include <utility>
#include <vector>

namespace ticktape {
namespace {

struct SideChoice {
    std::uint32_t side;
    std::uint32_t multiple;  ///< The distance or time that stands for it.
};

/// The odd factors 1, 5, 3 and 7. The first is used where nothing speaks for another.
constexpr auto side_choices = std::to_array<SideChoice>({{16, 64}, {20, 80}, {12, 96}, {14, 112}});

std::uint64_t count_bits(std::uint64_t word) {
    return static_cast<std::uint64_t>(std::popcount(word));
}

/// The side whose multiple, to the right or down, takes nearly every wire onto another.
std::optional<std::uint32_t> side_of_lattice(const TileStore& tiles) {
    constexpr std::uint32_t rows_between_samples = 13;
    constexpr std::uint64_t wires_per_stray = 8;
    for (const auto [side, multiple] : side_choices) {
        std::uint64_t wires = 0;
        std::uint64_t strays_across = 0;
        std::uint64_t strays_down = 0;
        for (const TileId id : tiles.all()) {
            const Point corner = corner_of(tiles.position(id));
            for (std::uint32_t y = 0; y < tile_size; y += rows_between_samples) {
                const std::uint64_t row = tiles.row(id, y).wires;
                wires += count_bits(row);
                strays_across +=
                    count_bits(row ^ tiles.row_from({corner.x + multiple, corner.y + y}).wires);
                strays_down +=
                    count_bits(row ^ tiles.row_from({corner.x, corner.y + y + multiple}).wires);
            }
        }
        if (wires_per_stray * std::min(strays_across, strays_down) < wires) {
            return side;
        }
    }
    return std::nullopt;
}

/// The side whose multiple brings back the most heads.
std::uint32_t side_of_clocks(TileStore tiles) {
    // A circuit may take a while to start up and show its rhythm.
    constexpr std::uint64_t enough_heads = 64;
    constexpr std::size_t most_steps_of_every_tile = 100;
    std::uint32_t best_side = side_choices.front().side;
    for (std::size_t work = 0; tiles.count(Layer::heads) < enough_heads;
         work += tiles.awake().size() + 1) {
        if (work > most_steps_of_every_tile * tiles.all().size()) {
            return best_side;
        }
        tiles.step_awake();
    }

    const auto heads_of = [&](TileId id) -> const Plane& {
        return tiles.view().tiles[id].planes[tiles.head_plane()];
    };
    std::vector<std::pair<TileId, Plane>> before;
    for (const TileId id : tiles.awake()) {
        before.emplace_back(id, heads_of(id));
    }

    std::uint64_t fewest_lost = UINT64_MAX;
    std::uint32_t generation = 0;
    for (const auto [side, multiple] : side_choices) {
        for (; generation < multiple; ++generation) {
            tiles.step_awake();
        }
        std::uint64_t lost = 0;
        for (const auto& [id, heads] : before) {
            for (std::uint32_t y = 0; y < tile_size; ++y) {
                lost += count_bits(heads.row(y) & ~heads_of(id).row(y));
            }
        }
        // A later side has to be clearly better.
        if (lost + lost / 4 < fewest_lost) {
            best_side = side;
            fewest_lost = lost;
        }
    }
    return best_side;
}

}  // namespace

std::uint32_t choose_leaf_side(const TileStore& tiles, bool may_copy) {
    if (const std::optional<std::uint32_t> side = side_of_lattice(tiles)) {
        return *side;
    }
    return may_copy ? side_of_clocks(tiles) : side_choices.front().side;
}

}  // namespace ticktape
