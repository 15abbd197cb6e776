// `dense` or `sparse`, whichever suits the grid at the time. `--engine` has no name for this
// engine: it does the stepping for `auto`, `leap` and `stream`.
#pragma once

#include <cstdint>
#include <memory>

#include "wireworld/engines/engines.hpp"
#include "wireworld/engines/seams.hpp"

namespace ticktape {

/// Both engines work on the grid in place, so a change of mind costs nothing.
class SteppingEngine final : public StretchEngine {
public:
    explicit SteppingEngine(const EngineOptions& options);

    Stretch compute(Grid& grid, std::uint64_t generations) override;
    Work take_work() override;

    /// What `compute` would count for each generation, if it were asked for that many.
    Work price(Grid& grid, std::uint64_t generations);

    /// Whether the grid is a torus with wires across its edges.
    bool has_crossed_seams(Grid& grid) { return seams_.are_crossed(grid); }

private:
    [[nodiscard]] std::size_t dense_load(const TileStore& tiles) const;

    EngineOptions options_;
    std::unique_ptr<StretchEngine> dense_;
    std::unique_ptr<StretchEngine> sparse_;
    Seams seams_;
    std::uint64_t dense_generations_ = 0;  ///< Since the last look at which tiles are awake.
    Work work_ = 0;
};

}  // namespace ticktape
