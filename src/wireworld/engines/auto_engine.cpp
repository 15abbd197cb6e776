// The `auto` engine: watches the run, and steps, leaps or streams as it turns out to pay.
//
// It works in turns of one method, tells a Chooser how much work each turn was, and asks it for
// the next.
//
// While it steps through a long run it also watches for the grid to repeat, and then skips
// whole cycles. That covers what leaping and streaming cannot, such as too little memory.

#include <algorithm>
#include <memory>
#include <optional>
#include <utility>

#include "base/cycle_finder.hpp"
#include "base/memory.hpp"
#include "base/platform/resources.hpp"
#include "wireworld/engines/chooser.hpp"
#include "wireworld/engines/engines.hpp"
#include "wireworld/engines/stream_engine.hpp"
#include "wireworld/grid/tile_store.hpp"

namespace ticktape {
namespace {

/// The generations in a turn of stepping, and the fewest that are leapt. Many periods divide it.
constexpr std::uint64_t lap = 240;

/// Streaming is not tried until the run has cost this share of its entry price. A grid whose
/// wiring repeats may be leapt through by then.
constexpr double stream_wait = 0.125;

/// A soup soon settles and repeats, which the other methods notice for less.
constexpr double stream_wait_in_soup = 8;

/// No two squares of a soup are alike, so starting to leap costs this many times as much.
constexpr Work leap_entry_factor_in_soup = 10;

/// What streaming costs to start besides its wires, mostly for finding the length of a window.
constexpr Work least_stream_entry = 2'000'000;

/// Signals on a wire are at least three cells apart. A grid with a head on more than one wire cell
/// in this many is fuller than any working circuit, and is called a soup.
constexpr std::uint64_t wires_per_head_in_soup = 5;

class AutoEngine final : public StretchEngine {
public:
    explicit AutoEngine(const EngineOptions& options)
        : options_(options),
          budget_(std::make_shared<Budget>(options.memory)),
          stepping_(std::make_shared<SteppingEngine>(options)),
          leap_(make_leap_engine_over(stepping_, budget_)),
          stream_(std::make_unique<StreamEngine>(stepping_, budget_)) {}

    Stretch compute(Grid& grid, std::uint64_t generations) override {
        // The first turn steps. Single steps are too quick for bookkeeping, and add up to a turn.
        const std::uint64_t least_turn = generations >= lap || method_ == Method::leap ? 1 : lap;
        if (turn_generations_ >= least_turn) {
            start_turn(grid, generations);
        }
        Stretch stretch;
        switch (method_) {
            case Method::step: stretch = step(grid, generations); break;
            case Method::leap: stretch = leap_->compute(grid, generations); break;
            case Method::stream: stretch = stream_->compute(grid, generations); break;
        }
        turn_generations_ += stretch.generations;
        generations_done_ += stretch.generations;
        return stretch;
    }

private:
    void start_turn(Grid& grid, std::uint64_t generations) {
        // Steps that a learner falls back on count double, since our own could have found a cycle.
        const Work stepped = stepping_->take_work() * (method_ == Method::step ? 1 : 2);
        const Work work = stepped + leap_->take_work() + stream_->take_work();
        chooser_.record(std::exchange(turn_generations_, 0), static_cast<double>(work));
        if (!stream_->holds(grid)) {
            look_at(grid, generations);
        }
        Prospects prospects = prospects_;
        prospects.generations = static_cast<double>(generations_to_come(generations));
        if (generations < lap) {
            prospects.leap_entry = Prospects::never;
        }
        method_ = chooser_.choose(prospects);
        drop_idle_tables_if_short();
        release_dropped_tables();
    }

    void look_at(Grid& grid, std::uint64_t generations) {
        const TileStore& tiles = tiles_of(grid);
        prospects_ = {};
        prospects_.step_price = static_cast<double>(stepping_->price(grid, generations));
        if (period_ && left_at_ == tiles.content_stamp()) {
            return;
        }
        const std::uint64_t wires = tiles.count(Layer::wires);
        const bool is_soup = wires_per_head_in_soup * tiles.count(Layer::heads) > wires;
        if (!stepping_->has_crossed_seams(grid)) {
            prospects_.leap_entry = static_cast<double>(tiles.all().size() * cost::tile_to_squares *
                                                        (is_soup ? leap_entry_factor_in_soup : 1));
        }
        prospects_.stream_entry =
            static_cast<double>(least_stream_entry + wires * cost::wire_mapping);
        prospects_.stream_wait =
            prospects_.stream_entry * (is_soup ? stream_wait_in_soup : stream_wait);
    }

    /// A run of unknown length is taken to be half done.
    [[nodiscard]] std::uint64_t generations_to_come(std::uint64_t asked_for) const {
        const bool is_known = options_.expected_generations > generations_done_;
        return std::max(asked_for, is_known ? options_.expected_generations - generations_done_
                                            : generations_done_);
    }

    void drop_idle_tables_if_short() {
        const bool stream_lacks_room = method_ == Method::stream && stream_->lacks_room();
        if (budget_->used() <= budget_->left() && !stream_lacks_room) {
            return;
        }
        if (method_ == Method::stream) {
            leap_ = make_leap_engine_over(stepping_, budget_);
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
        }
        left_at_ = generations > 1 || period_ ? tiles_of(grid).content_stamp() : Stamp::none;
        return stretch;
    }

    Stretch step_a_lap(Grid& grid) {
        const Stretch stretch = compute_all(*stepping_, grid, lap);
        if (!period_) {
            period_ = cycle_finder_.observe(grid.digest(), generations_done_ + lap);
        }
        return stretch;
    }

    EngineOptions options_;
    std::shared_ptr<Budget> budget_;
    std::shared_ptr<SteppingEngine> stepping_;
    std::unique_ptr<StretchEngine> leap_;
    std::unique_ptr<StreamEngine> stream_;
    std::uint64_t generations_done_ = 0;
    std::uint64_t most_used_ = 0;  ///< The peak of the budget since pages were last released.

    Chooser chooser_;
    Prospects prospects_;  ///< As of the last time that the grid had its own signals.
    Method method_ = Method::step;
    std::uint64_t turn_generations_ = 0;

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
