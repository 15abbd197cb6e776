// The heads and tails of a grid, while an engine keeps them in a form of its own.
#pragma once

#include <cstdint>
#include <optional>

#include <ticktape/wireworld/grid.hpp>

#include "wireworld/grid/tile_store.hpp"

namespace ticktape {

/// Writing every cell back can cost more than thousands of generations, and most rows of a trace
/// need only a count or a few cells. So a grid puts its questions to the engine's form first. Its
/// tiles still have the wires. If it gets no answer, it has the signals written back and looks for
/// itself.
class HeldSignals {
public:
    virtual ~HeldSignals() = default;

    /// `position` is within the bounds of the grid.
    virtual std::optional<Cell> at(const TileStore& wires, Point position) = 0;

    /// `layer` is that of the heads or of the tails.
    virtual std::optional<std::uint64_t> count(Layer layer) = 0;
    virtual std::optional<std::uint64_t> digest(Layer layer) = 0;

    /// Makes a cell a head. False if that cannot be done here.
    virtual bool fire(const TileStore& wires, Point position) = 0;

    /// `grid` has the wires and holds nothing. This is the last call.
    virtual void write_back(Grid& grid) = 0;
};

}  // namespace ticktape
