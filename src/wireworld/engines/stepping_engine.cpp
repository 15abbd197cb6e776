#include "wireworld/engines/stepping_engine.hpp"

#include <algorithm>
#include <utility>

namespace ticktape {
namespace {

/// `dense` does not notice tiles falling asleep. Looking costs about half a generation.
constexpr std::uint64_t generations_between_looks = 256;

/// Checking whether a tile sleeps costs `sparse` nearly as much as stepping the tile.
std::size_t sparse_load(const TileStore& tiles) {
    return 7 * tiles.awake().size() / 4;
}

}  // namespace

SteppingEngine::SteppingEngine(const EngineOptions& options)
    : options_(options), dense_(make_dense_engine(options)), sparse_(make_sparse_engine(options)) {}

Stretch SteppingEngine::compute(Grid& grid, std::uint64_t generations) {
    TileStore& tiles = tiles_of(grid);
    if (dense_generations_ >= generations_between_looks) {
        tiles.review_awake();
        dense_generations_ = 0;
    }
    const Work for_each = price(grid, generations);
    const bool is_sparse = sparse_load(tiles) <= dense_load(tiles);
    const Stretch stretch = (is_sparse ? sparse_ : dense_)->compute(grid, generations);
    dense_generations_ += is_sparse ? 0 : stretch.generations;
    work_ += for_each * stretch.generations;
    return stretch;
}

Work SteppingEngine::take_work() {
    return std::exchange(work_, 0);
}

Work SteppingEngine::price(Grid& grid, std::uint64_t generations) {
    const Work of_seams = seams_.ghosts(grid) * cost::seam_cell;
    const Work load = std::min(dense_load(tiles_of(grid)), sparse_load(tiles_of(grid)));
    const Work of_plane = cost::generation + load * cost::tile_step / words_in_a_vector();
    // Single generations cannot stay in the cache, and each is counted for a row.
    return of_seams + (generations == 1 ? of_plane + of_plane / 2 : of_plane);
}

/// The tiles that each thread of `dense` steps in a generation.
std::size_t SteppingEngine::dense_load(const TileStore& tiles) const {
    return tiles.all().size() / dense_threads(options_, tiles.all().size());
}

}  // namespace ticktape
