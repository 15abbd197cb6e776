// A Wireworld universe.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>

#include <ticktape/cell.hpp>
#include <ticktape/wireworld/engine_options.hpp>

namespace ticktape {
namespace detail {

struct GridStorage;

}  // namespace detail

/// The shape of a universe. As in Golly, a bounded one starts at (-width / 2, -height / 2).
struct Topology {
    std::int64_t width = 0;   ///< In cells; 0 is unbounded.
    std::int64_t height = 0;  ///< In cells; 0 is unbounded.
    bool wraps = false;       ///< Whether the bounded sides join, as on a torus.

    [[nodiscard]] bool bounded() const { return width != 0 || height != 0; }
    [[nodiscard]] bool contains(Point position) const;

    /// The same cell within the bounds, if the universe wraps; otherwise `position`.
    [[nodiscard]] Point wrap(Point position) const;

    bool operator==(const Topology&) const = default;
};

/// Digests of the non-empty cells, the heads and the tails. All are 0 for an empty grid.
using GridDigest = std::array<std::uint64_t, 3>;

/// Memory follows the circuit and not its bounding box. Queries cache their answers, so two threads
/// must not use one grid at once. Only `set` throws Error.
class Grid {
public:
    /// An empty, unbounded plane.
    Grid();

    /// `memory_limit` is in bytes.
    explicit Grid(Topology topology, std::uint64_t memory_limit = EngineOptions::default_memory);
    Grid(const Grid& other);
    Grid(Grid&& other) noexcept;
    Grid& operator=(const Grid& other);
    Grid& operator=(Grid&& other) noexcept;
    ~Grid();

    /// Empty outside a bounded plane.
    [[nodiscard]] Cell at(Point position) const;

    /// Throws Error if `position` is outside a bounded plane, or the grid outgrows its memory.
    void set(Point position, Cell cell);

    /// Empties every cell.
    void clear();

    /// How many cells are of that kind, which must not be `Cell::empty`.
    [[nodiscard]] std::uint64_t count(Cell kind) const;

    /// Depends on the cells and their positions, and on nothing else.
    [[nodiscard]] GridDigest digest() const;

    /// The smallest rectangle with every non-empty cell; all 0 if there is none.
    [[nodiscard]] Rect bounding_box() const;

    /// The smallest rectangle with every non-empty cell and the `frame`.
    [[nodiscard]] Rect extent() const;

    /// Visits the non-empty cells, row by row from the top left.
    void for_each_cell(const std::function<void(Point, Cell)>& visit) const;

    [[nodiscard]] const Topology& topology() const { return topology_; }

    /// Makes the universe an unbounded plane.
    void remove_bounds();

    /// Generations so far, which engines add to. It is saved with the pattern, but not hashed.
    std::uint64_t generation = 0;

    /// The cells that a drawing of the grid includes even where they are empty. It is not hashed.
    Rect frame;

private:
    friend struct detail::GridStorage;

    Topology topology_;
    std::unique_ptr<detail::GridStorage> storage_;
};

}  // namespace ticktape
