// What the engines that step tiles in place have in common: the seams of a torus.
#pragma once

#include <ticktape/wireworld/engine.hpp>

#include "wireworld/tile_store.hpp"

namespace ticktape {

/// Tiles know only the plane. On a torus, each head at an edge is copied to just outside the
/// opposite edge for the length of one generation. There is no wire there, so the copy is seen by
/// its neighbours and does nothing else.
class TileEngine : public Engine {
private:
    struct Ghost {
        Point original;
        Point copy;
    };

    /// Runs `generations` generations on the plane.
    virtual void step_plane(TileStore& tiles, std::uint64_t generations) = 0;

    void compute(Grid& grid, std::uint64_t generations) final;
    void find_ghosts(Grid& grid);

    std::vector<Ghost> ghosts_;
    Stamp ghosts_stamp_ = Stamp::none;
};

}  // namespace ticktape
