// Every engine. `make_engine` finds them by name.
#pragma once

#include <memory>

#include <ticktape/wireworld/engine.hpp>

#include "base/memory.hpp"
#include "wireworld/engines/work.hpp"

namespace ticktape {

class SteppingEngine;

/// An engine that works in stretches, between which a run can be watched or stopped.
class StretchEngine : public Engine {
public:
    void advance(Grid& grid, std::uint64_t generations) final;

    /// Takes the cells on by at least one of the `generations`, which are not 0. It leaves
    /// `grid.generation` alone.
    virtual Stretch compute(Grid& grid, std::uint64_t generations) = 0;

    /// The work done since the last call. Only the engines that `auto` uses count it.
    virtual Work take_work() { return 0; }

    std::function<void(const Stretch&)> on_progress;  ///< Called by `advance`, unless it is null.
};

std::unique_ptr<StretchEngine> make_plain_engine(const EngineOptions& options);
std::unique_ptr<StretchEngine> make_dense_engine(const EngineOptions& options);
std::unique_ptr<StretchEngine> make_sparse_engine(const EngineOptions& options);
std::unique_ptr<StretchEngine> make_leap_engine(const EngineOptions& options);
std::unique_ptr<StretchEngine> make_stream_engine(const EngineOptions& options);
std::unique_ptr<StretchEngine> make_auto_engine(const EngineOptions& options);

/// A `leap` engine that leaves to `stepping` what it cannot do, and keeps within `budget`.
std::unique_ptr<StretchEngine> make_leap_engine_over(std::shared_ptr<SteppingEngine> stepping,
                                                     std::shared_ptr<Budget> budget);

/// How many threads `dense` uses for that many tiles.
std::uint32_t dense_threads(const EngineOptions& options, std::size_t tiles);

/// Calls `engine.compute` until all the generations are done. The result sums up its stretches.
Stretch compute_all(StretchEngine& engine, Grid& grid, std::uint64_t generations);

}  // namespace ticktape
