// A model's state as words, the same on every platform and for every engine.
#pragma once

#include "sim/model/simulation.hpp"
#include "sim/snapshot/header.hpp"

namespace ticktape {

/// Throws Error if the state is opaque, and the model has no hooks to save and load it.
void require_savable(const Simulation& simulation);

/// Writes each leaf with its name and type. Throws Error.
void write_state(std::span<const Leaf> state, BlockWriter& out);

/// Reads into `state`, which must be blank. Fields go by name, so a field that has been added since
/// keeps its initial value. A grid gets `grid_memory` bytes. Throws Error.
void read_state(std::span<const Leaf> state, std::uint64_t grid_memory, BlockReader& in);

// These two write and read a simulation's state, also if it is opaque. They throw Error.
void write_state(Simulation& simulation, BlockWriter& out);
void read_state(Simulation& simulation, std::uint64_t grid_memory, BlockReader& in);

/// Copies a simulation's state to and from a few bytes, which mean something only in this process.
class StatePacker {
public:
    /// `simulation` must outlive the packer.
    explicit StatePacker(Simulation& simulation)
        : simulation_(simulation), leaves_(simulation.state()) {}

    /// Nothing if the state has a grid, or cannot be saved.
    [[nodiscard]] std::optional<std::string> pack() const;

    /// In place of the simulation's `start`. Throws Error.
    void unpack(std::string_view bytes) const;

private:
    Simulation& simulation_;
    std::vector<Leaf> leaves_;
};

}  // namespace ticktape
