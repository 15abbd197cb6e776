// The `auto` engine: watches the run, and steps or leaps as it turns out to pay.
//
// Stepping has a steady price, which is measured. Leaping starts dear, and may or may not become a
// thousand times cheaper. So the engine lends leaping a small share of the time that stepping all
// the way would take, credits it with what each leap saves, and steps whenever the loan is spent.
// The clock only steers: every engine gives the same cells.
//
// While it steps through a long run it also watches for the grid to repeat, and then passes over
// whole cycles. That covers what `leap` cannot: a torus, or too little memory.

#include <algorithm>
#include <memory>

#include "base/cycle_finder.hpp"
#include "base/stopwatch.hpp"
#include "wireworld/engines/engines.hpp"
#include "wireworld/grid/tile_store.hpp"

namespace ticktape {
namespace {

/// Generations between two looks at the grid. Shorter runs are simply stepped. Many periods divide
/// it.
constexpr std::uint64_t lap = 240;

constexpr double loan_share = 0.1;

/// A run that stepping could never finish still gets only so much at a time, since it may repeat.
constexpr double longest_foresight = 10;

/// About what it costs to start leaping, in steps of every tile.
constexpr double start_up_steps = 600;

/// Seconds.
constexpr double first_tile_price = 30e-9;

/// What a generation costs besides its tiles, in tiles.
constexpr std::uint64_t overhead_tiles = 1;

class AutoEngine final : public Engine {
public:
    explicit AutoEngine(const EngineOptions& options)
        : stepping_(make_stepping_engine(options)),
          leap_(make_leap_engine_over(stepping_, options)) {}

    Stretch compute(Grid& grid, std::uint64_t generations) override {
        if (left_at_ != grid.tiles().content_stamp()) {
            cycle_finder_ = {};
            period_.reset();
            leaping_ = false;
        }
        const Stretch stretch = choose_and_compute(grid, generations);
        // Single steps are too quick to be worth any bookkeeping, unless a cycle is known.
        left_at_ = generations > 1 || period_ ? grid.tiles().content_stamp() : Stamp::none;
        return stretch;
    }

private:
    Stretch choose_and_compute(Grid& grid, std::uint64_t generations) {
        if (period_ && generations >= *period_) {
            return {.engine = "cycle",
                    .generations = generations - generations % *period_,
                    .leap = true};
        }
        if (generations < lap) {
            time_ += generations;
            leaping_ = false;
            return compute_all(*stepping_, grid, generations);
        }
        const double stepping_seconds = static_cast<double>(generations) * step_price(grid);
        const double loan = loan_share * std::min(stepping_seconds, longest_foresight) + savings_;
        const double entry_price = leaping_ ? 0 : price_of_starting_to_leap(grid);
        leaping_ = tile_price_ > 0 && loan > entry_price;
        return leaping_ ? leap(grid, generations) : step_a_lap(grid);
    }

    Stretch leap(Grid& grid, std::uint64_t generations) {
        const Stopwatch stopwatch;
        const Stretch stretch = leap_->compute(grid, generations);
        const double seconds = stopwatch.seconds();
        // Past gains must not pay for long losses after the circuit has changed its ways.
        savings_ = std::min(
            savings_ + static_cast<double>(stretch.generations) * step_price(grid) - seconds, 1.0);
        restart_cost_ = seconds;
        if (!stretch.leap) {
            savings_ -= seconds;
        }
        cycle_finder_ = {};
        return stretch;
    }

    Stretch step_a_lap(Grid& grid) {
        const Stopwatch stopwatch;
        const Stretch stretch = compute_all(*stepping_, grid, lap);
        const double seconds = stopwatch.seconds();
        const std::uint64_t tile_steps = stretch.cell_updates / tile_cells + lap * overhead_tiles;
        // The first lap has costs that do not recur, and any lap may be held up, so the price rises
        // slowly.
        tile_price_ = std::min(seconds / static_cast<double>(tile_steps),
                               tile_price_ > 0 ? 1.5 * tile_price_ : first_tile_price);
        savings_ += loan_share * seconds;
        time_ += lap;
        if (!period_) {
            period_ = cycle_finder_.observe(grid.digest(), time_);
        }
        return stretch;
    }

    [[nodiscard]] double price_of_starting_to_leap(const Grid& grid) const {
        const auto tiles = static_cast<double>(grid.tiles().all().size());
        return restart_cost_ + start_up_steps * tiles * tile_price_;
    }

    /// Seconds to step the grid, as it is now, by one generation.
    [[nodiscard]] double step_price(const Grid& grid) const {
        return tile_price_ * static_cast<double>(grid.tiles().awake().size() + overhead_tiles);
    }

    std::shared_ptr<Engine> stepping_;
    std::unique_ptr<Engine> leap_;
    bool leaping_ = false;
    double tile_price_ = 0;    ///< Seconds to step one tile once.
    double savings_ = 0;       ///< Seconds that leaping may lose, on top of its loan.
    double restart_cost_ = 0;  ///< Seconds that the last leap took.

    Stamp left_at_ = Stamp::none;  ///< The grid as it was left. Any other has been edited since.
    std::uint64_t time_ = 0;
    CycleFinder<GridDigest> cycle_finder_;
    std::optional<std::uint64_t> period_;
};

}  // namespace

std::unique_ptr<Engine> make_auto_engine(const EngineOptions& options) {
    return std::make_unique<AutoEngine>(options);
}

}  // namespace ticktape
