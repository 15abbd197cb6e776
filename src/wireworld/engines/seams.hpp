// The joined edges of a torus, for the engines that step tiles.
#pragma once

#include <ticktape/wireworld/grid.hpp>

#include "wireworld/grid/tile_store.hpp"

namespace ticktape {

/// Tiles know only the plane. On a torus, each head at an edge is copied to just outside the
/// opposite edge for the length of one generation. There is no wire there, so the copy is seen by
/// its neighbours and does nothing else.
class Seams {
public:
    /// Whether a wire meets another across an edge. If not, the grid behaves as a plane.
    bool are_crossed(Grid& grid) { return ghosts(grid) > 0; }

    /// How many cells have to be copied in each generation.
    std::size_t ghosts(Grid& grid);

    /// Runs `generations` through `step_plane(count)`, in as few calls as the seams allow.
    template <class StepPlane>
    void step(Grid& grid, std::uint64_t generations, StepPlane step_plane) {
        if (!are_crossed(grid)) {
            step_plane(generations);
            return;
        }
        for (; generations > 0; --generations) {
            place_ghosts(grid);
            step_plane(1);
            remove_ghosts(grid);
        }
    }

private:
    struct Ghost {
        Point original;
        Point copy;
    };

    void find_ghosts(Grid& grid);
    void place_ghosts(Grid& grid);
    void remove_ghosts(Grid& grid);

    std::vector<Ghost> ghosts_;
    std::vector<Point> placed_;
    Stamp stamp_ = Stamp::none;
};

}  // namespace ticktape
