#include "wireworld/streams/streamer.hpp"

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include <ticktape/wireworld/engine.hpp>

#include "wireworld/streams/leaf_map.hpp"
#include "wireworld/streams/row_table.hpp"

namespace ticktape::streams {
namespace {

/// The memory that a leaf and a channel take besides their tables.
// This includes a pair, since there are fewer pairs than leaves.
constexpr std::uint64_t bytes_per_leaf = 3072;
constexpr std::uint64_t bytes_per_channel = 384;

/// Pairs within pairs can multiply the passes of a window when a circuit turns chaotic. Past this
/// many misses for each leaf, bare leaves are quicker.
constexpr std::uint64_t most_misses_per_leaf = 64;

/// An eviction frees this share of what the tables take.
constexpr double evicted_share = 0.3;

/// An inspector starts afresh at this size, since most of its sums are not asked for again.
constexpr std::uint64_t most_inspector_bytes = std::uint64_t{256} << 20;

std::uint64_t bytes_besides_tables(const LeafMap& map) {
    return map.leaves().size() * bytes_per_leaf + map.channels() * bytes_per_channel;
}

void list_regions(Region& region, std::vector<Region*>& all) {
    all.push_back(&region);
    if (const Pair* const pair = region.as_pair()) {
        list_regions(pair->child(0), all);
        list_regions(pair->child(1), all);
    }
}

}  // namespace

Streamer::Streamer(const LeafMap& map, std::uint32_t window, const GroupingRules& rules,
                   Budget& budget, Work& work)
    : map_(map),
      rules_(rules),
      commons_(budget, bytes_besides_tables(map), work),
      channels_(map, window, commons_.budget) {
    for (std::uint32_t number = 0; number < map.leaves().size(); ++number) {
        auto leaf = std::make_unique<Leaf>(number, map, channels_, commons_);
        leaves_.push_back(leaf.get());
        members_.push_back({std::move(leaf)});
    }
    restart_inspector();
    start_from_leaves();
}

void Streamer::pack(std::span<const LeafSignals> signals) {
    forget_period();
    is_resolved_ = false;
    for (std::size_t member = 0; member < top_.size(); ++member) {
        const StateId state = top_.region(member).pack(signals);
        if (state != top_.states()[member]) {
            top_.set_state(member, state);
        }
    }
}

std::vector<LeafSignals> Streamer::unpack() const {
    std::vector<LeafSignals> signals(leaves_.size());
    for (std::size_t member = 0; member < top_.size(); ++member) {
        top_.region(member).unpack(top_.states()[member], signals);
    }
    return signals;
}

/// The pulse becomes part of the leaf's state, so it is remembered like anything else.
bool Streamer::add_pulse(LeafCell cell, std::uint32_t generation) {
    forget_period();
    is_resolved_ = false;
    Leaf& fed = leaf(cell.leaf);
    return attempt([&] {
               set_state_of(fed, fed.with_pulse(state_of(fed), cell.bit, generation));
           }) == Outcome::done;
}

bool Streamer::next_window() {
    if (!is_resolved_ && !resolve()) {
        return false;
    }
    ++now_;
    top_.commit(epoch_end_ - now_);
    is_resolved_ = false;
    if (!period_) {
        period_ = cycle_finder_.observe(top_.states(), now_);
    }
    if (now_ == epoch_end_) {
        end_epoch();
    }
    return true;
}

bool Streamer::resolve() {
    if (inspector_->bytes() > most_inspector_bytes) {
        restart_inspector();
    }
    inspector_->window_changed();
    for (bool has_evicted = false; !is_spent_;) {
        const bool has_pairs = members_.size() < leaves_.size();
        commons_.misses_allowed = has_pairs ? most_misses_per_leaf * leaves_.size() : UINT64_MAX;
        const Outcome outcome = attempt(
            [this] { commons_.work += cost::window + top_.resolve() * cost::member_look_up; });
        if (outcome == Outcome::done) {
            is_resolved_ = true;
            break;
        }
        collect_states();
        if (outcome == Outcome::too_many_misses) {
            ++events_.dissolutions;
            start_from_leaves();
        } else if (outcome == Outcome::over_budget && !has_evicted && evict()) {
            has_evicted = true;
            seat_members();
        } else {
            is_spent_ = true;
        }
    }
    return is_resolved_;
}

void Streamer::end_epoch() {
    collect_states();
    if (grouping_->regroup(members_, top_.take_activity(), now_)) {
        ++events_.regroupings;
        seat_members();
    }
    epoch_end_ = now_ + grouping_->epoch(now_);
}

void Streamer::start_from_leaves() {
    dissolve(members_);
    grouping_.emplace(rules_, channels_, commons_);
    now_ = 0;
    epoch_end_ = grouping_->epoch(now_);
    seat_members();
}

/// Drops the entries that have been of least use for their size. Only guesses, the top and the
/// inspector refer to entries. False if that does not free enough.
bool Streamer::evict() {
    ++events_.evictions;
    const std::uint64_t used = commons_.budget.used();
    const auto in_tables = static_cast<double>(used - bytes_besides_tables(map_));
    const std::uint64_t goal = used - static_cast<std::uint64_t>(evicted_share * in_tables);
    restart_inspector();
    std::vector<Region*> regions;
    for (const Member& member : members_) {
        list_regions(*member.region, regions);
    }
    std::ranges::stable_sort(regions, std::greater(), &Region::bytes_per_hit);
    for (Region* const region : regions) {
        if (commons_.budget.used() > goal) {
            region->evict();
        }
        region->start_review();
    }
    return commons_.budget.used() <= goal;
}

void Streamer::collect_states() {
    for (std::size_t member = 0; member < top_.size(); ++member) {
        members_[member].state = top_.states()[member];
    }
}

void Streamer::seat_members() {
    commons_.work += members_.size() * cost::member_seating;
    sort_by_flow(members_, channels_);
    top_ = Top(members_, channels_.size());
    cycle_finder_ = {};
    inspector_->members_changed();
}

void Streamer::restart_inspector() {
    inspector_.emplace(top_, map_, channels_.window(), commons_);
}

void Streamer::forget_period() {
    cycle_finder_ = {};
    period_.reset();
}

StateId Streamer::state_of(const Region& region) const {
    const Pair* const pair = region.parent;
    return pair == nullptr ? top_.states()[region.member]
                           : pair->parts(state_of(*pair))[pair->side_of(region)];
}

void Streamer::set_state_of(const Region& region, StateId state) {
    Pair* const pair = region.parent;
    if (pair == nullptr) {
        top_.set_state(region.member, state);
        return;
    }
    Pair::States parts = pair->parts(state_of(*pair));
    parts[pair->side_of(region)] = state;
    set_state_of(*pair, pair->join(parts));
}

namespace {

constexpr std::uint32_t shortest_window = 64;

/// Each length is judged by this many pairs of generations.
constexpr std::uint32_t pairs_compared = 128;

/// A sample of at most some hundreds of heads, spread evenly over all of them.
std::vector<TileSpot> sample_heads(const TileStore& tiles) {
    constexpr std::uint64_t wanted = 512;
    const std::uint64_t stride = tiles.count(Layer::heads) / wanted + 1;
    std::vector<TileSpot> sample;
    std::uint64_t seen = 0;
    for (const TileId id : tiles.awake()) {
        for (std::uint8_t y = 0; y < tile_size; ++y) {
            for (Word rest = tiles.row(id, y).heads; rest != 0; rest &= rest - 1) {
                if (seen++ % stride == 0) {
                    sample.push_back({id, static_cast<std::uint8_t>(std::countr_zero(rest)), y});
                }
            }
        }
    }
    return sample;
}

/// For each generation, a bit for each sampled cell that is a head.
std::vector<std::vector<Word>> watch_heads(Grid& grid, StretchEngine& stepping) {
    const std::vector<TileSpot> sample = sample_heads(tiles_of(grid));
    std::vector<std::vector<Word>> history(pairs_compared + longest_window);
    for (std::vector<Word>& heads : history) {
        heads.resize(words_for(sample.size()));
        const TileStore& tiles = tiles_of(grid);
        for (std::size_t i = 0; i < sample.size(); ++i) {
            const auto [tile, x, y] = sample[i];
            heads[i / word_bits] |= ((tiles.row(tile, y).heads >> x) & 1) << (i % word_bits);
        }
        stepping.advance(grid, 1);
    }
    return history;
}

/// The generations in a window: the length after which the circuit most nearly repeats. A window
/// that is out of step with the circuit's clocks can cost thirty times as much. `stepping` runs a
/// copy of the grid for some hundreds of generations.
std::uint32_t choose_window_length(Grid grid, StretchEngine& stepping) {
    const std::vector<std::vector<Word>> history = watch_heads(grid, stepping);
    std::vector<std::uint64_t> changes;
    for (std::uint32_t length = shortest_window; length <= longest_window; ++length) {
        std::uint64_t changed = 0;
        for (std::uint32_t start = 0; start < pairs_compared; ++start) {
            for (std::size_t i = 0; i < history[start].size(); ++i) {
                changed += static_cast<std::uint64_t>(
                    std::popcount(history[start][i] ^ history[start + length][i]));
            }
        }
        changes.push_back(changed);
    }

    // A shorter window meets fewer combinations of pulses, so a longer one must be clearly better.
    const std::uint64_t least = std::ranges::min(changes);
    const auto chosen = std::ranges::find_if(
        changes, [&](std::uint64_t changed) { return changed <= least + least / 4; });
    return shortest_window + static_cast<std::uint32_t>(chosen - changes.begin());
}

/// What a LeafMap takes for each wire cell, while it is made and afterwards.
constexpr std::uint64_t bytes_to_map_a_cell = 256;
constexpr std::uint64_t bytes_per_mapped_cell = 40;

/// Starting the tallies costs about as much as writing the grid back this often.
constexpr std::uint64_t write_backs_before_tallies = 16;

}  // namespace

StreamedSignals::StreamedSignals(Grid& grid, const StreamTuning& tuning,
                                 std::shared_ptr<Budget> budget)
    : whole_budget_(std::move(budget)), budget_(whole_budget_.get()), rules_(tuning.grouping) {
    const TileStore& tiles = tiles_of(grid);
    const std::uint64_t cells = tiles.count(Layer::wires);
    if (cells > UINT32_MAX / 8) {
        throw OverBudget{};  // Edges are counted in 32 bits.
    }
    const std::uint64_t while_mapping = tiles.memory_used() + cells * bytes_to_map_a_cell;
    budget_.claim(tiles.memory_used() + while_mapping);
    window_ = tuning.window ? *tuning.window : choose_window_length(grid, stepping_);
    map_.emplace(grid, tuning.most_cells_in_a_leaf);
    wiring_ = tiles.wiring_stamp();
    work_ += cells * cost::wire_mapping;
    budget_.release(while_mapping - cells * bytes_per_mapped_cell);
}

bool StreamedSignals::load(const TileStore& tiles) {
    phase_ = 0;
    firings_.clear();
    work_ += map_->leaves().size() * cost::leaf_transfer;
    try {
        if (!streamer_) {
            streamer_ = std::make_unique<Streamer>(*map_, window_, rules_, budget_, work_);
        }
        streamer_->pack(map_->read(tiles));
    } catch (const OverBudget&) {
        streamer_.reset();
    }
    return streamer_ != nullptr;
}

std::uint64_t StreamedSignals::advance(std::uint64_t generations) {
    std::uint64_t left = generations;
    const Work limit = work_ + stretch_limit(work_);
    while (left >= window_ - phase_ && work_ < limit && streamer_->next_window()) {
        left -= window_ - phase_;
        phase_ = 0;
        firings_.clear();
        if (const std::optional<std::uint64_t> period = streamer_->period()) {
            left %= *period * window_;
        }
    }
    if (left < window_ - phase_) {
        phase_ += static_cast<std::uint32_t>(std::exchange(left, 0));
    }
    return generations - left;
}

Work StreamedSignals::take_work() {
    return stepping_.take_work() + work_ - std::exchange(work_taken_, work_);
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
    map_->write(streamer_->unpack(), tiles_of(grid));
    std::uint32_t stepped = 0;
    for (const auto& [position, phase] : firings_) {
        compute_all(stepping_, grid, phase - std::exchange(stepped, phase));
        grid.set(position, Cell::head);
    }
    compute_all(stepping_, grid, phase_ - stepped);
    written_ = tiles_of(grid).content_stamp();
    ++write_backs_;
    work_ += map_->leaves().size() * cost::leaf_transfer;
    if (streamer_->is_spent()) {
        streamer_.reset();
    }
}

}  // namespace ticktape::streams
