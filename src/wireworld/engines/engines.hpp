// Every engine. `make_engine` finds them by name.
#pragma once

#include <memory>

#include <ticktape/wireworld/engine.hpp>

#include "base/memory.hpp"

namespace ticktape {

std::unique_ptr<Engine> make_plain_engine(const EngineOptions& options);
std::unique_ptr<Engine> make_dense_engine(const EngineOptions& options);
std::unique_ptr<Engine> make_sparse_engine(const EngineOptions& options);
std::unique_ptr<Engine> make_leap_engine(const EngineOptions& options);
std::unique_ptr<Engine> make_stream_engine(const EngineOptions& options);
std::unique_ptr<Engine> make_auto_engine(const EngineOptions& options);

/// `dense` or `sparse`, whichever suits the grid at the time. It has no name of its own.
std::unique_ptr<Engine> make_stepping_engine(const EngineOptions& options);

/// `leap`, which leaves to `stepping` what it cannot do, and keeps within `budget`.
std::unique_ptr<Engine> make_leap_engine_over(std::shared_ptr<Engine> stepping,
                                              std::shared_ptr<Budget> budget,
                                              const EngineOptions& options);

/// How many threads `dense` uses for that many tiles.
std::uint32_t dense_threads(const EngineOptions& options, std::size_t tiles);

/// Calls `engine.compute` until all the generations are done. The result sums up its stretches.
Stretch compute_all(Engine& engine, Grid& grid, std::uint64_t generations);

}  // namespace ticktape
