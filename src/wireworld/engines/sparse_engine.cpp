// The `sparse` engine: only the tiles in which something can happen.
//
// A tile can change only if it has a head or a tail, or a head lies just outside it. Before each
// generation the engine looks over the tiles that were awake, lets the quiet ones fall asleep, and
// wakes those that a head has come up to. It then runs the dense engine's kernel on what is awake.
// Counts and hashes go over the same list, so a row of the trace costs what the activity does,
// however large the circuit is.

#include "wireworld/engines/engines.hpp"
#include "wireworld/engines/seams.hpp"

namespace ticktape {
namespace {

/// Tile steps in a stretch.
constexpr std::uint64_t sparse_stretch_work = std::uint64_t{1} << 16;

class SparseEngine final : public StretchEngine {
public:
    Stretch compute(Grid& grid, std::uint64_t generations) override {
        TileStore& tiles = tiles_of(grid);
        std::uint64_t done = 0;
        std::uint64_t work = 0;
        for (; done < generations && work + done < sparse_stretch_work; ++done) {
            seams_.step(grid, 1, [&](std::uint64_t) { tiles.step_awake(); });
            work += tiles.awake().size();
        }
        return {"sparse", done, work * tile_cells};
    }

private:
    Seams seams_;
};

}  // namespace

std::unique_ptr<StretchEngine> make_sparse_engine(const EngineOptions& /*options*/) {
    return std::make_unique<SparseEngine>();
}

}  // namespace ticktape
