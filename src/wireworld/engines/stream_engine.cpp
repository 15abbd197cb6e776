// The `stream` engine: remembers what each part of the wire graph does with the pulses it is given.
//
// HashLife remembers squares. To know a square's future it must know all that surrounds it, so two
// wires that merely pass each other multiply the cases. But a circuit's wires never move. It is a
// graph, and all that a part of it can learn from the rest is when a pulse came along each of the
// few edges that were cut to set it free.
//
// So the graph is cut at its thinnest places, into leaves of at most 64 cells (streams/leaf_map),
// and time is cut into windows of up to 256 generations, in step with the circuit's own clock
// (streams/streamer). The pulses that go from one leaf to another in one window are a
// stream, and each distinct stream gets a number. A leaf is then a function that can be kept in a
// table:
//
//     (state, streams in) --> (next state, streams out)
//
// The catch is that neighbours feed each other within a window, so no leaf can go first. Each is
// asked with a guess at its inputs, and asked again whenever one of those changes. A pulse needs a
// generation to cross an edge, so if all streams are right up to generation t, another round makes
// them right up to t + 1. The rounds therefore end, at the one set of streams that all agree on,
// and that is exact whatever the guesses were (streams/top).
//
// Two neighbours that have stopped meeting anything new merge into a pair. It is a function of the
// same kind, in which the streams between the two no longer show. Pairs merge in turn, and one that
// keeps missing its table is split again (streams/grouping). The regions that are in no pair are
// the members of the top:
//
//     top         A <=========> B <=========> f      a look-up for each member whose state or
//               /   \         /   \                  inputs differ from the last window's
//     pairs    a <-> C       d <-> e                 on a miss, the two children go in rounds
//                  /   \                             as the top does
//     leaves      b <-> c                            on a miss, the rule is applied
//
// In a computer, the regions grow into its registers, adders and buses, each of which has few
// things to do although the whole never repeats. In noise they stay leaves and miss every time,
// which is far slower than stepping; `auto` sees that and leaves.
//
// The grid's own heads and tails go out of date meanwhile. It passes questions on to the streams
// (`HeldSignals`): a probe replays one leaf, a count adds up sums that the entries
// remember, and a port's pulse becomes part of a leaf's state. Anything else has the signals
// written back first. When memory is short, the tables that have been of least use are emptied.
// What streams cannot do is left to the stepping engines.

#include "wireworld/engines/stream_engine.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace ticktape {
namespace {

/// A wiring is only mapped at multiples of this generation, since it may be edited in every one.
constexpr std::uint64_t generations_between_mappings = 64;

/// When memory is short, this many generations are stepped before the next try.
constexpr std::uint64_t generations_without_room = 4096;

std::uint64_t distance_to_multiple(std::uint64_t value, std::uint64_t step) {
    return (step - value % step) % step;
}

}  // namespace

StreamEngine::StreamEngine(std::shared_ptr<SteppingEngine> stepping, std::shared_ptr<Budget> budget,
                           const streams::StreamTuning& tuning)
    : stepping_(std::move(stepping)), budget_(std::move(budget)), tuning_(tuning) {}

Stretch StreamEngine::compute(Grid& grid, std::uint64_t generations) {
    std::uint64_t to_step = holds(grid) ? 0 : take_up(grid);
    if (to_step == 0) {
        if (const std::uint64_t done = signals_->advance(generations); done > 0) {
            lacks_room_ = false;
            return {.engine = "stream", .generations = done, .leap = true};
        }
        to_step = generations_without_room;
    }
    lacks_room_ = to_step == generations_without_room;
    return stepping_->compute(grid, std::min(generations, to_step));
}

Work StreamEngine::take_work() {
    return std::exchange(work_, 0) + (signals_ ? signals_->take_work() : 0);
}

/// Returns 0 if the grid's signals are now held, and otherwise how many generations to step first.
std::uint64_t StreamEngine::take_up(Grid& grid) {
    const bool is_with_another_grid = signals_.use_count() > 1;
    if (!signals_ || is_with_another_grid || signals_->wiring() != tiles_of(grid).wiring_stamp()) {
        work_ = take_work();
        signals_.reset();
        if (const auto wait = distance_to_multiple(grid.generation, generations_between_mappings)) {
            return wait;
        }
        if (!map(grid)) {
            return generations_without_room;
        }
    }
    if (!signals_->matches(tiles_of(grid))) {
        // What has been learnt is only of use if windows start at the same point of the clock.
        if (const auto wait = distance_to_multiple(grid.generation, signals_->window())) {
            return wait;
        }
        if (!signals_->load(tiles_of(grid))) {
            return generations_without_room;
        }
    }
    assert(!GridStorage::of(grid).held);
    GridStorage::of(grid).held = signals_;
    return 0;
}

bool StreamEngine::map(Grid& grid) {
    if (!streams::has_wire_graph(grid.topology())) {
        return false;
    }
    // Stepping would add tiles at the seams, which changes the wiring. This adds them first.
    stepping_->has_crossed_seams(grid);
    try {
        signals_ = std::make_shared<streams::StreamedSignals>(grid, tuning_, budget_);
        return true;
    } catch (const OverBudget&) {
        return false;
    }
}

std::unique_ptr<StretchEngine> make_stream_engine(const EngineOptions& options) {
    return std::make_unique<StreamEngine>(std::make_shared<SteppingEngine>(options),
                                          std::make_shared<Budget>(options.memory));
}

}  // namespace ticktape
