#include "leap/leaf_side.hpp"

#include <bit>

namespace ticktape {

std::optional<std::uint32_t> choose_leaf_side(TileStore tiles) {
    if (tiles.count(Layer::heads) < 64) {
        return std::nullopt;
    }
    const auto heads_of = [&](TileId id) -> const Plane& {
        return tiles.view().tiles[id].planes[tiles.head_plane()];
    };
    std::vector<std::pair<TileId, Plane>> before;
    for (const TileId id : tiles.awake()) {
        before.emplace_back(id, heads_of(id));
    }

    // The odd factors 1, 5, 3 and 7. A later one has to be clearly better.
    std::uint32_t best_side = 16;
    std::uint64_t fewest_lost = UINT64_MAX;
    std::uint32_t generation = 0;
    for (const auto& [side, multiple] :
         {std::pair{16U, 64U}, {20U, 80U}, {12U, 96U}, {14U, 112U}}) {
        for (; generation < multiple; ++generation) {
            tiles.step_awake();
        }
        std::uint64_t lost = 0;
        for (const auto& [id, heads] : before) {
            for (std::uint32_t y = 0; y < tile_size; ++y) {
                lost +=
                    static_cast<std::uint64_t>(std::popcount(heads.row(y) & ~heads_of(id).row(y)));
            }
        }
        if (lost + lost / 4 < fewest_lost) {
            best_side = side;
            fewest_lost = lost;
        }
    }
    return best_side;
}

}  // namespace ticktape
