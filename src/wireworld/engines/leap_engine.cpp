// The `leap` engine: Gosper's HashLife, cut to fit a universe whose wires never move.
//
// The circuit is a tree of squares in which equal squares are stored once (hashlife/squares.hpp).
// The future of any four squares is worked out once and remembered (hashlife/futures.hpp), so a
// part of the circuit that does what it has done before costs one look-up for many cells and
// generations.
//
// Classic HashLife keeps one root over a universe that may grow. A circuit cannot grow, and the top
// of its tree hardly ever repeats, so here there is no top. The circuit is a mosaic of squares of
// one size, wired to each other once (hashlife/mosaic.hpp). That size rises while look-ups hit and
// falls while they miss, and a circuit that does repeat as a whole is caught at it
// (hashlife/leaper.hpp).
//
// There is no garbage collector. When memory runs out the engine writes the cells back, forgets
// everything and starts again. What a leap cannot do, it leaves to the stepping engines: the last
// few generations, and a torus with wires across its seams.

#include <algorithm>
#include <memory>
#include <utility>

#include "base/platform/resources.hpp"
#include "base/stopwatch.hpp"
#include "wireworld/engines/engines.hpp"
#include "wireworld/engines/seams.hpp"
#include "wireworld/hashlife/leaf_side.hpp"
#include "wireworld/hashlife/leaper.hpp"

namespace ticktape {
namespace {

/// What a mosaic of leaves needs while it is made, for each tile.
constexpr std::uint64_t mosaic_bytes_per_tile = 2048;

/// All that is known about squares. It stays true when the grid is edited.
struct SquareCache {
    SquareCache(Budget& whole, std::uint64_t grid_bytes, std::uint32_t leaf_side, bool spare_thread)
        : budget(&whole, grid_bytes),
          pool(leaf_side, budget),
          memo(budget, spare_thread),
          futures(pool, memo) {}

    Budget budget;
    SquarePool pool;
    Memo memo;
    Futures futures;
    std::size_t tiles_paid_for = 0;
};

class LeapEngine final : public Engine {
public:
    LeapEngine(std::shared_ptr<Engine> stepping, std::shared_ptr<Budget> budget,
               const EngineOptions& options)
        : budget_(std::move(budget)),
          threads_(options.threads != 0 ? options.threads : available_cores()),
          stepping_(std::move(stepping)) {}

    Stretch compute(Grid& grid, std::uint64_t generations) override {
        if (seams_.are_crossed(grid)) {
            return stepping_->compute(grid, generations);
        }
        const Stopwatch stopwatch;
        try {
            prepare(grid.tiles());
            const std::uint64_t done = leap(grid, generations);
            left_at_ = grid.tiles().content_stamp();
            seconds_ += stopwatch.seconds();
            return {.engine = "leap", .generations = done, .leap = true};
        } catch (const OverBudget&) {
            return start_afresh(grid, generations);
        }
    }

private:
    void prepare(const TileStore& tiles) {
        if (left_at_ != tiles.content_stamp()) {
            leaper_.reset();
        }
        if (!leaf_side_) {
            const bool copy_fits = 2 * tiles.memory_used() <= budget_->left();
            leaf_side_ = choose_leaf_side(tiles, copy_fits);
        }
        if (!cache_) {
            cache_ = std::make_unique<SquareCache>(*budget_, tiles.memory_used(), *leaf_side_,
                                                   threads_ > 1);
        }
        if (!leaper_) {
            const std::size_t paid = std::exchange(cache_->tiles_paid_for, tiles.all().size());
            cache_->budget.release(paid * mosaic_bytes_per_tile);
            cache_->budget.claim(tiles.all().size() * mosaic_bytes_per_tile);
            leaper_.emplace(tiles, cache_->pool, cache_->futures);
            grid_time_ = 0;
        }
    }

    /// The leaper stops at whole strides, so the grid may be a little ahead of it.
    std::uint64_t leap(Grid& grid, std::uint64_t generations) {
        // Early stretches are short, so that `auto` soon sees whether leaping pays.
        const double seconds = std::clamp(seconds_ / 4, 0.002, 0.1);
        std::uint64_t target = grid_time_ + generations;
        for (;;) {
            if (leaper_->approach(target, seconds)) {
                const bool grid_is_nearest =
                    grid_time_ >= leaper_->time() && generations < Leaper::shortest_leap;
                compute_all(
                    *stepping_, grid,
                    grid_is_nearest ? generations : leaper_->store_near(grid.tiles(), target));
                grid_time_ = target;
                return generations;
            }
            if (const std::uint64_t left = target - leaper_->time(); left < generations) {
                leaper_->store(grid.tiles());
                grid_time_ = leaper_->time();
                return generations - left;
            }
        }
    }

    /// Keeps the progress made, if there is any, and otherwise steps, so that a run always moves
    /// on.
    Stretch start_afresh(Grid& grid, std::uint64_t generations) {
        const std::uint64_t gained =
            leaper_ && leaper_->time() > grid_time_ ? leaper_->time() - grid_time_ : 0;
        if (gained > 0) {
            leaper_->store(grid.tiles());
        }
        leaper_.reset();
        cache_.reset();
        return gained > 0 ? Stretch{.engine = "leap", .generations = gained, .leap = true}
                          : stepping_->compute(grid, generations);
    }

    std::shared_ptr<Budget> budget_;
    std::uint32_t threads_;
    std::shared_ptr<Engine> stepping_;
    Seams seams_;
    std::optional<std::uint32_t> leaf_side_;
    std::unique_ptr<SquareCache> cache_;
    std::optional<Leaper> leaper_;
    std::uint64_t grid_time_ = 0;  ///< On the leaper's clock.
    Stamp left_at_ = Stamp::none;  ///< The grid as it was left. Any other has been edited since.
    double seconds_ = 0;
};

}  // namespace

std::unique_ptr<Engine> make_leap_engine(const EngineOptions& options) {
    return make_leap_engine_over(make_stepping_engine(options),
                                 std::make_shared<Budget>(options.memory), options);
}

std::unique_ptr<Engine> make_leap_engine_over(std::shared_ptr<Engine> stepping,
                                              std::shared_ptr<Budget> budget,
                                              const EngineOptions& options) {
    return std::make_unique<LeapEngine>(std::move(stepping), std::move(budget), options);
}

}  // namespace ticktape
