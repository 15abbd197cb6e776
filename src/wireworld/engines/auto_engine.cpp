// The `auto` engine: watches the run, and steps, leaps or streams as it turns out to pay.
//
// It works in turns of one method, tells a Chooser what each turn has cost, and asks it for the
// next. The clock only steers: every engine gives the same cells.
//
// While it steps through a long run it also watches for the grid to repeat, and then passes over
// whole cycles. That covers what leaping and streaming cannot, such as too little memory.

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "base/cycle_finder.hpp"
#include "base/memory.hpp"
#include "base/platform/resources.hpp"
#include "base/stopwatch.hpp"
#include "wireworld/engines/chooser.hpp"
#include "wireworld/engines/engines.hpp"
#include "wireworld/engines/stream_engine.hpp"
#include "wireworld/grid/tile_store.hpp"

namespace ticktape {
namespace {

/// The generations in a turn of stepping, and the fewest that are leapt. Many periods divide it.
constexpr std::uint64_t lap = 240;

/// Seconds to step a tile, until that has been measured.
constexpr double first_tile_price = 20e-9;

/// What a generation costs besides its tiles, in tiles.
constexpr std::uint64_t overhead_tiles = 2;

// About what it costs to start leaping or streaming, in seconds.
constexpr double leap_entry_per_tile = 5e-6;
constexpr double leap_entry_per_tile_of_soup = 50e-6;  ///< No two squares of a soup are alike.
constexpr double stream_entry_per_wire = 0.3e-6;
constexpr double least_stream_entry = 0.004;

/// Signals on a wire are at least three cells apart. A grid with a head on more than one wire cell
/// in this many is fuller than any working circuit, and is called a soup.
constexpr std::uint64_t wires_per_head_in_soup = 5;

class AutoEngine final : public StretchEngine {
public:
    explicit AutoEngine(const EngineOptions& options)
        : options_(options),
          budget_(std::make_shared<Budget>(options.memory)),
          stepping_(make_stepping_engine(options)),
          leap_(make_leap_engine_over(stepping_, budget_, options)),
          stream_(std::make_unique<StreamEngine>(stepping_, budget_)) {}

    Stretch compute(Grid& grid, std::uint64_t generations) override {
        // Single steps are too quick to be worth any bookkeeping, so they add up to a turn.
        const bool is_long = generations >= lap;
        if (turn_generations_ >= lap || (is_long && turn_generations_ > 0) ||
            (!is_long && method_ == Method::leap)) {
            start_turn(grid, generations);
        }
        Stretch stretch;
        switch (method_) {
            case Method::step: stretch = step(grid, generations); break;
            case Method::leap: stretch = leap(grid, generations); break;
            case Method::stream: stretch = stream_->compute(grid, generations); break;
        }
        turn_generations_ += stretch.generations;
        generations_done_ += stretch.generations;
        return stretch;
    }

private:
    void start_turn(Grid& grid, std::uint64_t generations) {
        // Streams put off their work until a row asks for it, so all of the turn's time counts, and
        // not just that in `compute`. Single steps compete with streams, so they are timed the same
        // way.
        const bool counts_all = method_ == Method::stream || unclocked_tile_steps_ > 0;
        const double seconds = counts_all ? turn_stopwatch_.seconds() : turn_seconds_;
        chooser_.record(turn_generations_, seconds);
        if (unclocked_tile_steps_ > 0) {
            note_tile_price(seconds / std::exchange(unclocked_tile_steps_, 0));
        }
        if (!stream_->holds(grid)) {
            look_at(tiles_of(grid));
        }
        prospects_.generations = static_cast<double>(generations_to_come(generations));
        prospects_.leap_entry = Prospects::never;
        if (generations >= lap) {
            prospects_.leap_entry = leap_entry_;
        }
        method_ = chooser_.choose(prospects_);
        drop_idle_tables_if_short();
        release_dropped_tables();
        turn_generations_ = 0;
        turn_seconds_ = 0;
        turn_stopwatch_ = {};
    }

    void look_at(const TileStore& tiles) {
        const std::uint64_t wires = tiles.count(Layer::wires);
        const bool repeats = period_ && left_at_ == tiles.content_stamp();
        prospects_.step_price =
            tile_price_ * static_cast<double>(tiles.awake().size() + overhead_tiles);
        prospects_.stream_entry =
            least_stream_entry + stream_entry_per_wire * static_cast<double>(wires);
        prospects_.is_soup = wires_per_head_in_soup * tiles.count(Layer::heads) > wires;
        const double entry_per_tile =
            prospects_.is_soup ? leap_entry_per_tile_of_soup : leap_entry_per_tile;
        leap_entry_ = entry_per_tile * static_cast<double>(tiles.all().size());
        if (repeats) {
            prospects_.stream_entry = leap_entry_ = Prospects::never;
        }
    }

    /// A run of unknown length is taken to be half done.
    [[nodiscard]] std::uint64_t generations_to_come(std::uint64_t asked_for) const {
        const bool is_known = options_.expected_generations > generations_done_;
        return std::max(asked_for, is_known ? options_.expected_generations - generations_done_
                                            : generations_done_);
    }

    void drop_idle_tables_if_short() {
        if (budget_->used() <= budget_->left()) {
            return;
        }
        if (method_ == Method::stream) {
            leap_ = make_leap_engine_over(stepping_, budget_, options_);
        } else if (method_ == Method::leap) {
            stream_ = std::make_unique<StreamEngine>(stepping_, budget_);
        }
    }

    /// What one method has freed must not stay resident while the other claims it anew.
    void release_dropped_tables() {
        constexpr std::uint64_t worth_releasing = 1 << 20;
        most_used_ = std::max(most_used_, budget_->used());
        if (most_used_ - budget_->used() >= worth_releasing) {
            release_free_pages();
            most_used_ = budget_->used();
        }
    }

    Stretch leap(Grid& grid, std::uint64_t generations) {
        const Stopwatch stopwatch;
        const Stretch stretch = leap_->compute(grid, generations);
        // A leap that fell back on stepping is charged double, since our own steps could have found
        // a cycle.
        turn_seconds_ += (stretch.leap ? 1 : 2) * stopwatch.seconds();
        return stretch;
    }

    Stretch step(Grid& grid, std::uint64_t generations) {
        if (left_at_ != tiles_of(grid).content_stamp()) {
            cycle_finder_ = {};
            period_.reset();
        }
        Stretch stretch;
        if (period_ && generations >= *period_) {
            stretch = {.engine = "cycle",
                       .generations = generations - generations % *period_,
                       .leap = true};
        } else if (generations >= lap) {
            stretch = step_a_lap(grid);
        } else {
            stretch = compute_all(*stepping_, grid, generations);
            unclocked_tile_steps_ += tile_steps(stretch);
        }
        left_at_ = generations > 1 || period_ ? tiles_of(grid).content_stamp() : Stamp::none;
        return stretch;
    }

    Stretch step_a_lap(Grid& grid) {
        const Stopwatch stopwatch;
        const Stretch stretch = compute_all(*stepping_, grid, lap);
        const double seconds = stopwatch.seconds();
        note_tile_price(seconds / tile_steps(stretch));
        turn_seconds_ += seconds;
        if (!period_) {
            period_ = cycle_finder_.observe(grid.digest(), generations_done_ + lap);
        }
        return stretch;
    }

    /// The price rises only slowly, since the first turn has costs that do not recur, and any turn
    /// may be held up.
    void note_tile_price(double measured) {
        constexpr double fastest_rise = 1.5;
        tile_price_ = std::min(measured, fastest_rise * tile_price_);
        prospects_.step_price_is_low = tile_price_ < measured;
    }

    static double tile_steps(const Stretch& stretch) {
        const std::uint64_t steps =
            stretch.cell_updates / tile_cells + stretch.generations * overhead_tiles;
        return static_cast<double>(steps);
    }

    EngineOptions options_;
    std::shared_ptr<Budget> budget_;
    std::shared_ptr<StretchEngine> stepping_;
    std::unique_ptr<StretchEngine> leap_;
    std::unique_ptr<StreamEngine> stream_;
    std::uint64_t generations_done_ = 0;
    std::uint64_t most_used_ = 0;  ///< The peak of the budget since pages were last released.

    Chooser chooser_;
    Prospects prospects_;
    double leap_entry_ = 0;
    double tile_price_ = first_tile_price;  ///< Seconds to step one tile once.

    Method method_ = Method::step;
    std::uint64_t turn_generations_ = 0;
    double turn_seconds_ = 0;  ///< The part of the turn that was spent within `compute`.
    double unclocked_tile_steps_ = 0;
    Stopwatch turn_stopwatch_;

    /// The grid as stepping left it. `period_` holds only for that grid.
    Stamp left_at_ = Stamp::none;
    CycleFinder<GridDigest> cycle_finder_;
    std::optional<std::uint64_t> period_;
};

}  // namespace

std::unique_ptr<StretchEngine> make_auto_engine(const EngineOptions& options) {
    return std::make_unique<AutoEngine>(options);
}

}  // namespace ticktape
