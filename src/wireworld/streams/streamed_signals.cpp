#include "wireworld/streams/streamed_signals.hpp"

#include <algorithm>
#include <utility>

#include "base/stopwatch.hpp"
#include "wireworld/engines/engines.hpp"

namespace ticktape::streams {
namespace {

/// What a LeafMap takes for each wire cell, while it is made and afterwards.
constexpr std::uint64_t bytes_to_map_a_cell = 256;
constexpr std::uint64_t bytes_per_mapped_cell = 40;

/// Starting the tallies costs about as much as writing the grid back this often.
constexpr std::uint64_t write_backs_before_tallies = 16;

/// A look at the clock costs as much as one of a window's look-ups.
constexpr std::uint64_t most_windows_unclocked = 16;

}  // namespace

StreamedSignals::StreamedSignals(Grid& grid, const StreamTuning& tuning,
                                 std::shared_ptr<Budget> budget)
    : whole_budget_(std::move(budget)),
      budget_(whole_budget_.get()),
      rules_(tuning.grouping),
      stepping_(make_stepping_engine({.threads = 1})) {
    const TileStore& tiles = grid.tiles();
    const std::uint64_t cells = tiles.count(Layer::wires);
    if (cells > UINT32_MAX / 8) {
        throw OverBudget{};  // Edges are counted in 32 bits.
    }
    const std::uint64_t while_mapping = tiles.memory_used() + cells * bytes_to_map_a_cell;
    budget_.claim(tiles.memory_used() + while_mapping);
    window_ = tuning.window ? *tuning.window : choose_window_length(grid, *stepping_);
    map_.emplace(grid, tuning.most_cells_in_a_leaf);
    wiring_ = tiles.wiring_stamp();
    budget_.release(while_mapping - cells * bytes_per_mapped_cell);
}

bool StreamedSignals::load(const TileStore& tiles) {
    phase_ = 0;
    firings_.clear();
    try {
        if (!streamer_) {
            streamer_ = std::make_unique<Streamer>(*map_, window_, rules_, budget_);
        }
        streamer_->pack(map_->read(tiles));
    } catch (const OverBudget&) {
        streamer_.reset();
    }
    return streamer_ != nullptr;
}

std::uint64_t StreamedSignals::advance(std::uint64_t generations) {
    std::uint64_t left = generations;
    if (left >= window_ - phase_) {
        // Early stretches are short, so that `auto` soon sees whether streaming pays.
        const double seconds = std::clamp(seconds_ / 8, 0.002, 0.1);
        const Stopwatch stopwatch;
        std::uint64_t next_look_at_the_clock = 1;
        for (std::uint64_t windows = 1; left >= window_ - phase_ && streamer_->next_window();
             ++windows) {
            left -= window_ - phase_;
            phase_ = 0;
            firings_.clear();
            if (const std::optional<std::uint64_t> period = streamer_->period()) {
                left %= *period * window_;
            }
            if (windows == next_look_at_the_clock) {
                if (stopwatch.seconds() > seconds) {
                    break;
                }
                next_look_at_the_clock += std::min(windows, most_windows_unclocked);
            }
        }
        seconds_ += stopwatch.seconds();
    }
    if (left < window_ - phase_) {
        phase_ += static_cast<std::uint32_t>(std::exchange(left, 0));
    }
    return generations - left;
}

std::optional<Cell> StreamedSignals::at(const TileStore& wires, Point position) {
    const std::optional<LeafCell> cell = map_->find(wires, position);
    if (!cell) {
        return Cell::empty;
    }
    const std::optional<std::uint64_t> found = streamer_->inspect([&](Inspector& inspector) {
        const History& history = inspector.history(streamer_->leaf(cell->leaf));
        const Word heads = history[history_index(Layer::heads)];
        const Word tails = history[history_index(Layer::tails)] & ~heads;
        return static_cast<std::uint64_t>(CellRow{~Word{0}, heads, tails}.at(cell->bit));
    });
    return found ? std::optional(static_cast<Cell>(*found)) : std::nullopt;
}

std::optional<std::uint64_t> StreamedSignals::count(Layer layer) {
    if (!can_tally(layer)) {
        return std::nullopt;
    }
    return streamer_->inspect(
        [&](Inspector& inspector) { return inspector.count(history_index(layer)); });
}

std::optional<std::uint64_t> StreamedSignals::digest(Layer layer) {
    if (!can_tally(layer)) {
        return std::nullopt;
    }
    return streamer_->inspect(
        [&](Inspector& inspector) { return inspector.digest(history_index(layer)); });
}

/// The tails are the last generation's heads, unless one of them has just been fired again.
bool StreamedSignals::can_tally(Layer layer) const {
    const bool has_just_fired = !firings_.empty() && firings_.back().phase == phase_;
    return write_backs_ >= write_backs_before_tallies && (layer != Layer::tails || !has_just_fired);
}

std::size_t StreamedSignals::history_index(Layer layer) const {
    return layer == Layer::heads ? phase_ + 1 : phase_;
}

bool StreamedSignals::fire(const TileStore& wires, Point position) {
    const std::optional<LeafCell> cell = map_->find(wires, position);
    if (!cell || !streamer_->add_pulse(*cell, phase_)) {
        return false;
    }
    firings_.push_back({position, phase_});
    return true;
}

/// Steps from the start of the window, so that the streamer stays in step with the circuit's clock.
void StreamedSignals::write_back(Grid& grid) {
    map_->write(streamer_->unpack(), grid.tiles());
    std::uint32_t stepped = 0;
    for (const auto& [position, phase] : firings_) {
        compute_all(*stepping_, grid, phase - std::exchange(stepped, phase));
        grid.set(position, Cell::head);
    }
    compute_all(*stepping_, grid, phase_ - stepped);
    written_ = grid.tiles().content_stamp();
    ++write_backs_;
    if (streamer_->is_spent()) {
        streamer_.reset();
    }
}

}  // namespace ticktape::streams
