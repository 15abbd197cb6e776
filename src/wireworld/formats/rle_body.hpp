// The run-length code itself, as in `3C.A$2B!`.
#pragma once

#include <string_view>

#include <ticktape/wireworld/grid.hpp>

#include "wireworld/grid/tile.hpp"

namespace ticktape {

/// Decodes a body, given in pieces that may end anywhere, onto an empty grid.
class RleDecoder {
public:
    RleDecoder(Grid& grid, Point top_left) : grid_(grid), left_(top_left.x), cursor_(top_left) {}

    /// Decodes up to the `!`, a `#` or the end of `text`, and removes that much from `text`. If it
    /// throws Error, `text` starts at the fault.
    void decode(std::string_view& text);

    /// Writes the last cells. Throws Error if the body stops after a count.
    void finish();

private:
    void add_run(Cell cell, std::int64_t count);
    void add_long_run(Cell cell, std::int64_t count);
    void move_to(Point position);
    void flush();

    Grid& grid_;
    std::int64_t left_;
    Point cursor_;
    CellRow pending_;  ///< The cells so far in the cursor's row of the cursor's tile.
    std::int64_t count_ = 0;
};

}  // namespace ticktape
