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
// falls while they miss, and a circuit that does repeat as a whole is noticed (`Leaper`).
//
// There is no garbage collector. When memory runs out the engine writes the cells back, forgets
// everything and starts again. What a leap cannot do, it leaves to the stepping engines: the last
// few generations, and a torus with wires across its seams.
#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "base/cycle_finder.hpp"
#include "wireworld/engines/engines.hpp"
#include "wireworld/engines/stepping_engine.hpp"
#include "wireworld/grid/tile_store.hpp"
#include "wireworld/hashlife/mosaic.hpp"

namespace ticktape {
namespace {

struct SideChoice {
    std::uint32_t side;
    std::uint32_t multiple;  ///< The distance or time over which this side is tested.
};

/// The odd factors 1, 5, 3 and 7. The first choice is the default.
constexpr auto side_choices = std::to_array<SideChoice>({{16, 64}, {20, 80}, {12, 96}, {14, 112}});

std::uint64_t count_bits(std::uint64_t word) {
    return static_cast<std::uint64_t>(std::popcount(word));
}

/// The side whose multiple, to the right or down, takes nearly every wire onto another.
std::optional<std::uint32_t> side_of_lattice(const TileStore& tiles) {
    constexpr std::uint32_t rows_between_samples = 13;
    constexpr std::uint64_t wires_per_stray = 8;
    for (const auto [side, multiple] : side_choices) {
        std::uint64_t wires = 0;
        std::uint64_t strays_across = 0;
        std::uint64_t strays_down = 0;
        for (const TileId id : tiles.all()) {
            const Point corner = corner_of(tiles.position(id));
            for (std::uint32_t y = 0; y < tile_size; y += rows_between_samples) {
                const std::uint64_t row = tiles.row(id, y).wires;
                wires += count_bits(row);
                strays_across +=
                    count_bits(row ^ tiles.row_from({corner.x + multiple, corner.y + y}).wires);
                strays_down +=
                    count_bits(row ^ tiles.row_from({corner.x, corner.y + y + multiple}).wires);
            }
        }
        if (wires_per_stray * std::min(strays_across, strays_down) < wires) {
            return side;
        }
    }
    return std::nullopt;
}

/// The side whose multiple brings back the most heads.
std::uint32_t side_of_clocks(TileStore tiles) {
    // A circuit may take a while to start up and show its rhythm.
    constexpr std::uint64_t enough_heads = 64;
    constexpr std::size_t most_steps_of_every_tile = 100;
    std::uint32_t best_side = side_choices.front().side;
    for (std::size_t work = 0; tiles.count(Layer::heads) < enough_heads;
         work += tiles.awake().size() + 1) {
        if (work > most_steps_of_every_tile * tiles.all().size()) {
            return best_side;
        }
        tiles.step_awake();
    }

    const auto heads_of = [&](TileId id) -> const Plane& {
        return tiles.view().tiles[id].planes[tiles.head_plane()];
    };
    std::vector<std::pair<TileId, Plane>> before;
    for (const TileId id : tiles.awake()) {
        before.emplace_back(id, heads_of(id));
    }

    std::uint64_t fewest_lost = UINT64_MAX;
    std::uint32_t generation = 0;
    for (const auto [side, multiple] : side_choices) {
        for (; generation < multiple; ++generation) {
            tiles.step_awake();
        }
        std::uint64_t lost = 0;
        for (const auto& [id, heads] : before) {
            for (std::uint32_t y = 0; y < tile_size; ++y) {
                lost += count_bits(heads.row(y) & ~heads_of(id).row(y));
            }
        }
        // A later side has to be clearly better.
        if (lost + lost / 4 < fewest_lost) {
            best_side = side;
            fewest_lost = lost;
        }
    }
    return best_side;
}

/// Squares and strides are a power of two times the leaf's side. If the circuit repeats over such a
/// distance, or its clocks over such a time, it is met in one phase and not in several, and far
/// fewer squares have to be remembered. To see the clocks, this runs a copy of `tiles` briefly if
/// it `may_copy`.
std::uint32_t choose_leaf_side(const TileStore& tiles, bool may_copy) {
    if (const std::optional<std::uint32_t> side = side_of_lattice(tiles)) {
        return *side;
    }
    return may_copy ? side_of_clocks(tiles) : side_choices.front().side;
}

/// One circuit on its way through time, in strides that grow with what is known about it. Its
/// functions throw OverBudget. `time()` and `store` still work after that, and nothing else does.
class Leaper {
public:
    Leaper(const TileStore& tiles, SquarePool& pool, Futures& futures);

    /// Generations since the start, less the whole cycles that have been skipped.
    [[nodiscard]] std::uint64_t time() const { return time_; }

    /// Takes one stride, and returns false if that would end after `target`. If the circuit is
    /// found to repeat, whole cycles are taken off `target` first.
    bool approach(std::uint64_t& target);

    /// Writes the circuit as it is at `time()`.
    void store(TileStore& tiles) const { mosaic_.store(tiles); }

    /// Writes the circuit as it is shortly before `target`, and returns how many generations are
    /// left.
    std::uint64_t store_near(TileStore& tiles, std::uint64_t target);

private:
    void review_level();

    Futures& futures_;
    Mosaic mosaic_;
    std::uint64_t time_ = 0;
    CycleFinder<std::vector<Square>> cycle_finder_;
    std::optional<std::uint64_t> period_;

    // Since the level was last reviewed:
    std::uint64_t next_review_ = 0;
    std::uint64_t look_ups_ = 0;
    std::uint64_t misses_ = 0;
};

constexpr std::uint32_t first_level = 2;

constexpr std::uint64_t least_strides_between_reviews = 16;

/// A miss costs about as much as this many look-ups.
constexpr std::uint64_t look_ups_per_miss = 50;

Leaper::Leaper(const TileStore& tiles, SquarePool& pool, Futures& futures)
    : futures_(futures), mosaic_(tiles, pool) {
    while (mosaic_.level() < first_level) {
        mosaic_.coarsen();
    }
    next_review_ = least_strides_between_reviews * mosaic_.side();
}

bool Leaper::approach(std::uint64_t& target) {
    if (period_) {
        target = time_ + (target - time_) % *period_;
    }
    if (target - time_ < mosaic_.side()) {
        return false;
    }
    const std::uint64_t misses_before = futures_.misses(mosaic_.level());
    look_ups_ += mosaic_.stride(futures_);
    misses_ += futures_.misses(mosaic_.level()) - misses_before;
    time_ += mosaic_.side();
    if (!period_) {
        period_ = cycle_finder_.observe(mosaic_.squares(), time_);
    }
    // Strides always start at multiples of their length, so that they meet the same phases of the
    // circuit again.
    if (time_ >= next_review_ && time_ % (2 * mosaic_.side()) == 0) {
        review_level();
    }
    return true;
}

/// One level up there are an eighth as many look-ups, and about as many misses again. Above the
/// size of the circuit, only a cycle could give a hit.
void Leaper::review_level() {
    if (look_ups_per_miss * misses_ < look_ups_ && mosaic_.squares().size() > 5 &&
        mosaic_.level() < Futures::top_level) {
        mosaic_.coarsen();
        cycle_finder_ = {};
    } else if (4 * misses_ > look_ups_ && mosaic_.level() > first_level) {
        mosaic_.refine();
        cycle_finder_ = {};
    }
    // Reviews grow apart, which leaves a new level time to learn and a long cycle time to show.
    next_review_ = time_ + std::max(least_strides_between_reviews * mosaic_.side(), time_ / 4);
    look_ups_ = misses_ = 0;
}

std::uint64_t Leaper::store_near(TileStore& tiles, std::uint64_t target) {
    std::uint64_t rest = target - time_;
    const std::uint64_t shortest_stride = mosaic_.side() >> (mosaic_.level() - first_level);
    if (rest < shortest_stride) {
        mosaic_.store(tiles);
        return rest;
    }
    // The shorter strides go to a copy, so that the mosaic's own strides stay aligned.
    Mosaic copy = mosaic_;
    while (rest >= shortest_stride) {
        if (copy.side() > rest) {
            copy.refine();
        } else {
            copy.stride(futures_);
            rest -= copy.side();
        }
    }
    copy.store(tiles);
    return rest;
}

/// Fewer generations than this are quicker to step than to store a mosaic for.
constexpr std::uint64_t shortest_leap = 256;

/// What a mosaic of leaves needs while it is made, for each tile.
constexpr std::uint64_t mosaic_bytes_per_tile = 2048;

/// All that is known about squares. It stays true when the grid is edited.
struct SquareCache {
    SquareCache(Budget& whole, std::uint64_t grid_bytes, std::uint32_t leaf_side, Work& work)
        : budget(&whole, grid_bytes),
          pool(leaf_side, budget),
          memo(budget),
          futures(pool, memo, work) {}

    Budget budget;
    SquarePool pool;
    Memo memo;
    Futures futures;
    std::size_t tiles_paid_for = 0;
};

class LeapEngine final : public StretchEngine {
public:
    LeapEngine(std::shared_ptr<SteppingEngine> stepping, std::shared_ptr<Budget> budget)
        : budget_(std::move(budget)), stepping_(std::move(stepping)) {}

    Stretch compute(Grid& grid, std::uint64_t generations) override {
        if (stepping_->has_crossed_seams(grid)) {
            return stepping_->compute(grid, generations);
        }
        try {
            prepare(tiles_of(grid));
            const std::uint64_t done = leap(grid, generations);
            left_at_ = tiles_of(grid).content_stamp();
            return {.engine = "leap", .generations = done, .leap = true};
        } catch (const OverBudget&) {
            return start_afresh(grid, generations);
        }
    }

    Work take_work() override { return work_ - std::exchange(work_taken_, work_); }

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
            cache_ =
                std::make_unique<SquareCache>(*budget_, tiles.memory_used(), *leaf_side_, work_);
        }
        if (!leaper_) {
            const std::size_t paid = std::exchange(cache_->tiles_paid_for, tiles.all().size());
            cache_->budget.release(paid * mosaic_bytes_per_tile);
            cache_->budget.claim(tiles.all().size() * mosaic_bytes_per_tile);
            work_ += tiles.all().size() * cost::tile_to_squares;
            leaper_.emplace(tiles, cache_->pool, cache_->futures);
            grid_time_ = 0;
        }
    }

    /// The leaper stops at whole strides, so the grid may be a little ahead of it.
    std::uint64_t leap(Grid& grid, std::uint64_t generations) {
        TileStore& tiles = tiles_of(grid);
        const Work work_to_store = tiles.all().size() * cost::tile_from_squares;
        // Each stretch ends by storing the cells, which must stay a small part of it.
        const Work limit = work_ + std::max(stretch_limit(work_), 8 * work_to_store);
        std::uint64_t target = grid_time_ + generations;
        while (leaper_->approach(target)) {
            const std::uint64_t left = target - leaper_->time();
            if (work_ > limit && left < generations) {
                leaper_->store(tiles);
                work_ += work_to_store;
                grid_time_ = leaper_->time();
                return generations - left;
            }
        }
        std::uint64_t to_step = generations;
        if (grid_time_ < leaper_->time() || generations >= shortest_leap) {
            to_step = leaper_->store_near(tiles, target);
            work_ += work_to_store;
        }
        compute_all(*stepping_, grid, to_step);
        grid_time_ = target;
        return generations;
    }

    /// Keeps the progress made, if there is any, and otherwise steps, so that a run always moves
    /// on.
    Stretch start_afresh(Grid& grid, std::uint64_t generations) {
        const std::uint64_t gained =
            leaper_ && leaper_->time() > grid_time_ ? leaper_->time() - grid_time_ : 0;
        if (gained > 0) {
            leaper_->store(tiles_of(grid));
        }
        leaper_.reset();
        cache_.reset();
        return gained > 0 ? Stretch{.engine = "leap", .generations = gained, .leap = true}
                          : stepping_->compute(grid, generations);
    }

    std::shared_ptr<Budget> budget_;
    std::shared_ptr<SteppingEngine> stepping_;
    std::optional<std::uint32_t> leaf_side_;
    std::unique_ptr<SquareCache> cache_;
    std::optional<Leaper> leaper_;
    std::uint64_t grid_time_ = 0;  ///< The grid's generation, on the leaper's clock.
    /// The grid as the last leap left it. Another stamp means an edit.
    Stamp left_at_ = Stamp::none;
    Work work_ = 0;
    Work work_taken_ = 0;
};

}  // namespace

std::unique_ptr<StretchEngine> make_leap_engine(const EngineOptions& options) {
    return make_leap_engine_over(std::make_shared<SteppingEngine>(options),
                                 std::make_shared<Budget>(options.memory));
}

std::unique_ptr<StretchEngine> make_leap_engine_over(std::shared_ptr<SteppingEngine> stepping,
                                                     std::shared_ptr<Budget> budget) {
    return std::make_unique<LeapEngine>(std::move(stepping), std::move(budget));
}

}  // namespace ticktape
