// A grid's heads and tails, as a Streamer has them.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "wireworld/engines/engines.hpp"
#include "wireworld/grid/tile_store.hpp"
#include "wireworld/streams/streamer.hpp"

namespace ticktape::streams {

/// Tests change these, to force on small circuits what is rare on large ones.
struct StreamTuning {
    std::uint32_t most_cells_in_a_leaf = word_bits;
    std::optional<std::uint32_t> window{};  ///< A fixed length for windows, in generations.
    GroupingRules grouping{};
};

/// A grid's heads and tails, as a Streamer has them.
///
/// One such object serves one wiring. The streamer is at the start of a window, and the grid is
/// some generations into it. Going on within a window costs nothing until someone asks a question.
class StreamedSignals final : public HeldSignals {
public:
    /// The grid's topology must have a wire graph. Throws OverBudget.
    StreamedSignals(Grid& grid, const StreamTuning& tuning, std::shared_ptr<Budget> budget);

    [[nodiscard]] Stamp wiring() const { return wiring_; }
    [[nodiscard]] std::uint32_t window() const { return window_; }

    /// Whether `tiles` are as they were last written back.
    [[nodiscard]] bool matches(const TileStore& tiles) const {
        return streamer_ && written_ == tiles.content_stamp();
    }

    /// Starts a window with the signals of `tiles`. False if there is no memory for them.
    bool load(const TileStore& tiles);

    /// Goes on by up to `generations`, for little more than a tenth of a second, and returns by how
    /// many. The result is 0 only if there is no memory to go on.
    std::uint64_t advance(std::uint64_t generations);

    [[nodiscard]] const Streamer* streamer() const { return streamer_.get(); }

    std::optional<Cell> at(const TileStore& wires, Point position) override;
    std::optional<std::uint64_t> count(Layer layer) override;
    std::optional<std::uint64_t> digest(Layer layer) override;
    bool fire(const TileStore& wires, Point position) override;
    void write_back(Grid& grid) override;

private:
    struct Firing {
        Point position;
        std::uint32_t phase;
    };

    [[nodiscard]] bool can_tally(Layer layer) const;
    [[nodiscard]] std::size_t history_index(Layer layer) const;

    std::shared_ptr<Budget> whole_budget_;
    Budget budget_;
    GroupingRules rules_;
    std::unique_ptr<StretchEngine> stepping_;
    std::uint32_t window_ = 0;
    std::optional<LeafMap> map_;
    Stamp wiring_ = Stamp::none;

    std::unique_ptr<Streamer> streamer_;  ///< Null before the first load, and once it is spent.
    std::uint32_t phase_ = 0;             ///< Generations into the window.
    std::vector<Firing> firings_;         ///< The cells that were made heads in this window.
    Stamp written_ = Stamp::none;
    std::uint64_t write_backs_ = 0;
    double seconds_ = 0;  ///< The time spent in `advance` so far.
};

}  // namespace ticktape::streams
