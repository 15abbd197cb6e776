#include "wireworld/hashlife/leaf_side.hpp"

#include <bit>

namespace ticktape {

std::uint32_t choose_leaf_side(TileStore tiles) {
    // A circuit may take a while to start up and show its rhythm.
    constexpr std::uint64_t enough_heads = 64;
    for (std::size_t work = 0; tiles.count(Layer::heads) < enough_heads;
         work += tiles.awake().size() + 1) {
        if (work > 100 * tiles.all().size()) {
            return usual_leaf_side;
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

    // The odd factors 1, 5, 3 and 7. A later one has to be clearly better.
    std::uint32_t best_side = usual_leaf_side;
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
