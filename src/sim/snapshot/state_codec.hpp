// A model's state as words, the same on every platform and for every engine.
#pragma once

#include "sim/model/simulation.hpp"
#include "sim/snapshot/header.hpp"

namespace ticktape {

/// Throws Error if the state is opaque, and the model has no hooks to save and load it.
void require_savable(const Simulation& simulation);

/// Throws Error.
void write_state(std::span<const Leaf> state, BlockWriter& out);

/// `state` must be blank. Fields go by name, so one that has been added since keeps its initial
/// value. A grid gets `grid_memory` bytes. Throws Error.
void read_state(std::span<const Leaf> state, std::uint64_t grid_memory, BlockReader& in);

// The same for a state that may be opaque.
void write_state(Simulation& simulation, BlockWriter& out);
void read_state(Simulation& simulation, std::uint64_t grid_memory, BlockReader& in);

}  // namespace ticktape
