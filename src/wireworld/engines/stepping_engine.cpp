// Chooses between `dense` and `sparse` by how much of the grid is awake. Both work on the grid in
// place, so a change of mind costs nothing.

#include "wireworld/engines/engines.hpp"
#include "wireworld/grid/tile_store.hpp"

namespace ticktape {
namespace {

/// `dense` does not notice tiles falling asleep. Looking costs about half a generation.
constexpr std::uint64_t generations_between_looks = 256;

class SteppingEngine final : public Engine {
public:
    explicit SteppingEngine(const EngineOptions& options)
        : options_(options),
          dense_(make_dense_engine(options)),
          sparse_(make_sparse_engine(options)) {}

    Stretch compute(Grid& grid, std::uint64_t generations) override {
        TileStore& tiles = grid.tiles();
        if (dense_generations_ >= generations_between_looks) {
            tiles.review_awake();
            dense_generations_ = 0;
        }
        // Minding a tile's sleep costs `sparse` most of what stepping it does, and it has one
        // thread.
        const std::size_t all = tiles.all().size();
        if (7 * tiles.awake().size() * dense_threads(options_, all) <= 4 * all) {
            return sparse_->compute(grid, generations);
        }
        const Stretch stretch = dense_->compute(grid, generations);
        dense_generations_ += stretch.generations;
        return stretch;
    }

private:
    EngineOptions options_;
    std::unique_ptr<Engine> dense_;
    std::unique_ptr<Engine> sparse_;
    std::uint64_t dense_generations_ = 0;
};

}  // namespace

std::unique_ptr<Engine> make_stepping_engine(const EngineOptions& options) {
    return std::make_unique<SteppingEngine>(options);
}

}  // namespace ticktape
