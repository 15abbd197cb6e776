// The `stream` engine: remembers what each part of the wire graph does with the pulses it is given.

#include "wireworld/engines/stream_engine.hpp"

#include <algorithm>
#include <utility>

#include "wireworld/engines/engines.hpp"
#include "wireworld/engines/seams.hpp"

namespace ticktape {
namespace {

/// A wiring is only mapped at multiples of this generation, since it may be edited in every one.
constexpr std::uint64_t generations_between_mappings = 64;

/// What is stepped before the next try, when memory is short.
constexpr std::uint64_t generations_without_room = 4096;

std::uint64_t distance_to_multiple(std::uint64_t value, std::uint64_t step) {
    return (step - value % step) % step;
}

}  // namespace

StreamEngine::StreamEngine(std::shared_ptr<Engine> stepping, std::shared_ptr<Budget> budget,
                           const streams::StreamTuning& tuning)
    : stepping_(std::move(stepping)), budget_(std::move(budget)), tuning_(tuning) {}

Stretch StreamEngine::compute(Grid& grid, std::uint64_t generations) {
    if (const std::uint64_t to_step = holds(grid) ? 0 : take_up(grid); to_step > 0) {
        return stepping_->compute(grid, std::min(generations, to_step));
    }
    if (const std::uint64_t done = signals_->advance(generations); done > 0) {
        return {.engine = "stream", .generations = done, .leap = true};
    }
    return stepping_->compute(grid, std::min(generations, generations_without_room));
}

/// Returns 0 if the grid's signals are now held, and otherwise how many generations to step first.
std::uint64_t StreamEngine::take_up(Grid& grid) {
    const bool is_with_another_grid = signals_.use_count() > 1;
    if (!signals_ || is_with_another_grid || signals_->wiring() != grid.tiles().wiring_stamp()) {
        signals_.reset();
        if (const auto wait = distance_to_multiple(grid.generation, generations_between_mappings)) {
            return wait;
        }
        if (!map(grid)) {
            return generations_without_room;
        }
    }
    if (!signals_->matches(grid.tiles())) {
        // What has been learnt is only of use if windows start at the same point of the clock.
        if (const auto wait = distance_to_multiple(grid.generation, signals_->window())) {
            return wait;
        }
        if (!signals_->load(grid.tiles())) {
            return generations_without_room;
        }
    }
    grid.hold(signals_);
    return 0;
}

bool StreamEngine::map(Grid& grid) {
    if (!streams::has_wire_graph(grid.topology())) {
        return false;
    }
    Seams().are_crossed(grid);  // It adds the tiles that stepping would, which changes the wiring.
    try {
        signals_ = std::make_shared<streams::StreamedSignals>(grid, tuning_, budget_);
        return true;
    } catch (const OverBudget&) {
        return false;
    }
}

std::unique_ptr<Engine> make_stream_engine(const EngineOptions& options) {
    return std::make_unique<StreamEngine>(make_stepping_engine(options),
                                          std::make_shared<Budget>(options.memory));
}

}  // namespace ticktape
