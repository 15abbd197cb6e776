// The cells of a grid, as a sparse set of tiles.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>

#include <ticktape/wireworld/grid.hpp>

#include "base/memory.hpp"
#include "base/random.hpp"
#include "wireworld/grid/kernels.hpp"

namespace ticktape {

struct PointHash {
    std::size_t operator()(Point point) const noexcept {
        return scramble(static_cast<std::uint64_t>(point.x) * 0x9e3779b97f4a7c15 +
                        static_cast<std::uint64_t>(point.y));
    }
};

enum class Layer : std::uint8_t { wires, heads, tails };

/// Identifies one version of something, across all grids, so that a cache can tell if it is stale.
enum class Stamp : std::uint64_t { none };

class TileStore {
public:
    /// What a tile costs, with its share of the indexes and of an engine's schedule.
    static constexpr std::uint64_t bytes_per_tile = sizeof(Tile) + 512;

    explicit TileStore(std::uint64_t memory_limit);

    /// The tile at a position, counted in tiles; 0 if there is none.
    [[nodiscard]] TileId find(Point position) const;

    /// The tile at a position, which is added if need be. Throws Error if that exceeds the memory
    /// limit.
    TileId obtain(Point position);

    /// Throws Error at once if `count` tiles would exceed the memory limit.
    void require_room(std::uint64_t count) const;

    /// Sets aside address space for about `count` tiles, which spares copying them as they come.
    void expect(std::uint64_t count);

    [[nodiscard]] CellRow row(TileId id, std::uint32_t y) const {
        const auto& planes = tiles_[id].planes;
        return {planes[Tile::wire_plane].row(y), planes[head_plane_].row(y),
                planes[head_plane_ ^ 1].row(y)};
    }
    void set_row(TileId id, std::uint32_t y, const CellRow& row);

    [[nodiscard]] Cell at(Point cell) const {
        return row(find(tile_of(cell)), within_tile(cell.y)).at(within_tile(cell.x));
    }

    /// The 64 cells from `start` to the right.
    [[nodiscard]] CellRow row_from(Point start) const;

    /// Writes `row` onto empty cells, with bit 0 at `start`. Throws Error if a new tile exceeds the
    /// memory limit.
    void add_cells(Point start, const CellRow& row);

    [[nodiscard]] std::uint64_t count(Layer layer) const;
    [[nodiscard]] std::uint64_t digest(Layer layer) const;

    [[nodiscard]] std::span<const TileId> all() const { return all_; }
    [[nodiscard]] Point position(TileId id) const { return positions_[id]; }

    /// The rows of tiles from top to bottom, each from left to right.
    [[nodiscard]] std::vector<std::vector<TileId>> bands() const;

    [[nodiscard]] std::uint64_t memory_limit() const { return memory_limit_; }
    [[nodiscard]] std::uint64_t memory_used() const { return tiles_.size() * bytes_per_tile; }

    /// Changes when a tile is added, or a cell becomes empty or stops being so.
    [[nodiscard]] Stamp wiring_stamp() const;

    /// Changes when any cell does.
    [[nodiscard]] Stamp content_stamp() const;

    /// Makes every cache stale.
    void forget_stamps() { wiring_stamp_ = content_stamp_ = Stamp::none; }

    /// Turns every head and tail into a conductor.
    void clear_signals();

    /// Every tile that has a head or a tail, and perhaps others.
    [[nodiscard]] std::span<const TileId> awake() const { return all_awake_ ? all_ : awake_; }
    void wake_all() { all_awake_ = true; }

    /// Makes `awake()` just the tiles that the next generation can change.
    void review_awake();

    /// Reviews which tiles are awake, and takes those on by one generation.
    void step_awake();

    // These three are for engines, which write the planes directly and then call `did_step`.

    [[nodiscard]] TileView view() { return {tiles_.data(), neighbours_.data()}; }
    [[nodiscard]] std::uint32_t head_plane() const { return head_plane_; }
    void did_step(std::uint64_t generations);

private:
    struct Summary {
        std::optional<std::uint64_t> count;
        std::optional<std::uint64_t> digest;
    };

    [[nodiscard]] std::uint32_t plane_of(Layer layer) const;
    void link(TileId id);
    void wake(TileId id);
    void let_all_sleep();

    std::uint64_t memory_limit_;
    LargeVector<Tile> tiles_;
    std::vector<Neighbours> neighbours_;
    std::vector<Point> positions_;
    std::vector<std::uint64_t> digest_keys_;
    std::vector<TileId> all_;
    std::unordered_map<Point, TileId, PointHash> index_;
    std::vector<TileId> awake_;
    std::vector<std::uint8_t> is_awake_;  ///< For each tile, whether it is in `awake_`.
    bool all_awake_ = false;
    std::vector<TileId> waking_;  ///< Scratch space for `review_awake`.
    std::uint32_t head_plane_ = 0;
    mutable TileId last_found_ = 0;
    mutable std::array<Summary, 3> summaries_;  ///< The cached count and digest of each plane.
    mutable Stamp wiring_stamp_ = Stamp::none;
    mutable Stamp content_stamp_ = Stamp::none;
};

/// The heads and tails of a grid, while an engine keeps them in a form of its own.
///
/// Writing every cell back can cost more than thousands of generations, and most rows of a trace
/// need only a count or a few cells. So a grid puts its questions to the engine's form first, and
/// its tiles keep only the wires up to date. If the grid gets no answer, it has the signals written
/// back and reads its tiles.
class HeldSignals {
public:
    virtual ~HeldSignals() = default;

    /// The cell at `position`, which is within the bounds of the grid.
    virtual std::optional<Cell> at(const TileStore& wires, Point position) = 0;

    /// The count of `layer`, which is that of the heads or of the tails.
    virtual std::optional<std::uint64_t> count(Layer layer) = 0;
    virtual std::optional<std::uint64_t> digest(Layer layer) = 0;

    /// Makes a cell a head. False if that cannot be done here.
    virtual bool fire(const TileStore& wires, Point position) = 0;

    /// Writes the signals into `grid`, which has the wires and holds no signals. It is the last
    /// call that the grid makes.
    virtual void write_back(Grid& grid) = 0;
};

/// What a Grid holds.
struct detail::GridStorage {
    explicit GridStorage(TileStore own_tiles) : tiles(std::move(own_tiles)) {}

    /// A constant grid gives it too, since writing its signals back changes none of its cells.
    static GridStorage& of(const Grid& grid) { return *grid.storage_; }

    TileStore tiles;
    /// Stands in for the heads and tails until `tiles_of` is called. Null while the tiles have
    /// them.
    std::shared_ptr<HeldSignals> held;
};

using detail::GridStorage;

/// Has the engine that holds the signals of `grid` write them into its tiles.
void take_back_signals(const Grid& grid);

/// The tiles of `grid`, with their signals up to date.
inline const TileStore& tiles_of(const Grid& grid) {
    if (GridStorage::of(grid).held) {
        take_back_signals(grid);
    }
    return GridStorage::of(grid).tiles;
}

inline TileStore& tiles_of(Grid& grid) {
    tiles_of(std::as_const(grid));
    return GridStorage::of(grid).tiles;
}

}  // namespace ticktape
