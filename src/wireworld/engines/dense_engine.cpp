// The `dense` engine: every tile in every generation, on bit planes.
//
// One vector instruction handles up to 512 cells (rule-inl.hpp), so the cost does not depend on
// what the cells do. The limits are the shifts that bring a cell's neighbours into line with it,
// and how fast the cache delivers three planes and takes one back.
//
// For many generations of a grid that is about rectangular, the rows are folded so that there are
// no shifts, and are stepped in waves that stay in the nearest cache (ribbons/). Otherwise the
// tiles are stepped where they are, in an order that runs many generations on a part of the grid
// while it is in the cache (`SweepPlan`). Either way, threads meet only twice in all those
// generations.
#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "base/platform/resources.hpp"
#include "base/threads.hpp"
#include "wireworld/engines/engines.hpp"
#include "wireworld/engines/seams.hpp"
#include "wireworld/grid/tile_store.hpp"
#include "wireworld/ribbons/ribbon_plan.hpp"

namespace ticktape {
namespace {

/// A tile may take its next step as soon as its eight neighbours have caught up with it. Two
/// patterns in space and time make use of that freedom.
///
/// For the cache, work goes block by block, each block through all the generations. A block moves
/// one tile up and left with each generation, into ground that earlier blocks have prepared.
/// The tiles that it is about to take in are fetched while it works.
///
/// For threads, the bands of tiles are dealt into stripes. In the first phase each thread works on
/// a stripe that loses one band at either end with each generation, so it needs nothing from the
/// others. In the second phase each thread fills in one of the wedges left between the stripes.
///
///     generation  3 |22/      \2222/      \22|
///                 2 |2/   1    \22/   1    \2|
///                 1 |/          \/          \|
struct SweepPlan {
    /// The tiles `order[begin, end)`, in the generation that comes `step` after the first.
    struct Run {
        std::uint32_t begin;
        std::uint32_t end;
        std::uint32_t step;
        std::uint32_t fetch_begin = 0;  ///< What to fetch meanwhile, as a range of `fetches`.
        std::uint32_t fetch_end = 0;
    };
    using Phase = std::vector<std::vector<Run>>;  ///< A list of runs for each thread.

    std::vector<TileId> order;
    std::vector<PlaneId> fetches;  ///< Planes in the order in which they enter blocks.
    std::vector<Phase> phases;
    std::uint32_t threads = 0;
    std::uint32_t depth = 0;  ///< Generations covered. To do fewer, skip the runs of later steps.
};

/// The side of a block, in tiles. A block and its border fit in 512 KiB of cache.
constexpr std::uint32_t block_side = 16;

/// The tiles in rows and columns numbered without gaps. Neighbours still differ by at most one.
struct Layout {
    std::vector<TileId> order;
    std::vector<std::uint32_t> column;      ///< The column of each entry in `order`.
    std::vector<std::uint32_t> band_start;  ///< Indexes into `order`, and then its size.

    explicit Layout(const TileStore& tiles) {
        for (const std::vector<TileId>& band : tiles.bands()) {
            band_start.push_back(static_cast<std::uint32_t>(order.size()));
            order.insert(order.end(), band.begin(), band.end());
        }
        band_start.push_back(static_cast<std::uint32_t>(order.size()));

        std::vector<std::int64_t> xs;
        xs.reserve(order.size());
        for (const TileId id : order) {
            xs.push_back(tiles.position(id).x);
        }
        std::sort(xs.begin(), xs.end());
        xs.erase(std::unique(xs.begin(), xs.end()), xs.end());
        for (const TileId id : order) {
            const auto found = std::lower_bound(xs.begin(), xs.end(), tiles.position(id).x);
            column.push_back(static_cast<std::uint32_t>(found - xs.begin()));
        }
    }

    [[nodiscard]] std::uint32_t bands() const {
        return static_cast<std::uint32_t>(band_start.size()) - 1;
    }
};

/// The first band of each stripe, and then the number of bands. Stripes have about as many tiles
/// each, and at least one band.
std::vector<std::uint32_t> deal_stripes(const Layout& layout, std::uint32_t stripes) {
    std::vector<std::uint32_t> edges{0};
    for (std::uint32_t stripe = 1; stripe < stripes; ++stripe) {
        const std::size_t share = layout.order.size() * stripe / stripes;
        const auto band =
            std::lower_bound(layout.band_start.begin(), layout.band_start.end(), share) -
            layout.band_start.begin();
        edges.push_back(std::clamp(static_cast<std::uint32_t>(band), edges.back() + 1,
                                   layout.bands() - (stripes - stripe)));
    }
    edges.push_back(layout.bands());
    return edges;
}

/// A plane that has to be in the cache by a time, counted in tile steps.
struct Need {
    PlaneId plane;
    std::int64_t time;
};

/// Has each plane fetched as late as is safe, and at most one with each tile step.
void schedule_fetches(std::span<Need> needs, std::span<SweepPlan::Run> runs,
                      std::vector<PlaneId>& fetches) {
    // A step reads the border of its block, which is what enters the block in the next step.
    constexpr std::int64_t lead = std::int64_t{block_side} * (block_side + 3);
    std::int64_t latest = INT64_MAX;
    for (std::size_t i = needs.size(); i-- > 0;) {
        latest = needs[i].time = std::min(needs[i].time - lead, latest - 1);
    }
    auto next =
        std::find_if(needs.begin(), needs.end(), [](const Need& need) { return need.time >= 0; });
    std::int64_t clock = 0;
    for (SweepPlan::Run& run : runs) {
        clock += run.end - run.begin;
        run.fetch_begin = static_cast<std::uint32_t>(fetches.size());
        for (; next != needs.end() && next->time < clock; ++next) {
            fetches.push_back(next->plane);
        }
        run.fetch_end = static_cast<std::uint32_t>(fetches.size());
    }
}

/// Collects one thread's work for one phase, and sorts it into blocks.
class RunList {
public:
    RunList(const Layout& layout, std::uint32_t side) : layout_(layout), side_(side) {}

    /// Steps must be added in rising order.
    void add_bands(std::uint32_t first, std::uint32_t end, std::uint32_t step) {
        for (std::uint32_t band = first; band < end; ++band) {
            const std::uint32_t band_end = layout_.band_start[band + 1];
            for (std::uint32_t begin = layout_.band_start[band]; begin < band_end;) {
                const std::uint32_t block = (layout_.column[begin] + step) / side_;
                std::uint32_t stop = begin + 1;
                while (stop < band_end && (layout_.column[stop] + step) / side_ == block) {
                    ++stop;
                }
                add(blocks_[{(band + step) / side_, block}], {begin, stop, step});
                begin = stop;
            }
        }
    }

    [[nodiscard]] std::vector<SweepPlan::Run> runs(std::vector<PlaneId>& fetches) const {
        std::vector<SweepPlan::Run> all;
        std::vector<Need> needs;
        // For each tile, the last block that had it. A single block has no need to fetch.
        std::vector<const void*> last_block(blocks_.size() > 1 ? layout_.order.size() : 0);
        std::int64_t clock = 0;
        for (const auto& [position, runs] : blocks_) {
            for (const SweepPlan::Run& run : runs) {
                all.push_back(run);
                for (std::uint32_t i = run.begin; i < run.end && !last_block.empty();
                     ++i, ++clock) {
                    if (std::exchange(last_block[i], &runs) != &runs) {
                        for (std::uint32_t plane = 0; plane < 3; ++plane) {
                            needs.push_back({4 * layout_.order[i] + plane, clock});
                        }
                    }
                }
            }
        }
        schedule_fetches(needs, all, fetches);
        return all;
    }

private:
    static void add(std::vector<SweepPlan::Run>& runs, const SweepPlan::Run& run) {
        if (!runs.empty() && runs.back().step == run.step && runs.back().end == run.begin) {
            runs.back().end = run.end;
        } else {
            runs.push_back(run);
        }
    }

    const Layout& layout_;
    std::uint32_t side_;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::vector<SweepPlan::Run>> blocks_;
};

/// The plan has as many of the `threads` and as much of the `depth` as the grid has room for.
SweepPlan plan_sweep(const TileStore& tiles, std::uint32_t threads, std::uint32_t depth) {
    const Layout layout(tiles);
    threads = std::max(1U, std::min(threads, layout.bands()));
    const std::vector<std::uint32_t> edges = deal_stripes(layout, threads);
    for (std::uint32_t stripe = 0; threads > 1 && stripe < threads; ++stripe) {
        depth = std::min(depth, std::max(1U, (edges[stripe + 1] - edges[stripe]) / 2));
    }
    const bool fits_cache = layout.order.size() <= std::size_t{threads} * block_side * block_side;
    const std::uint32_t side = fits_cache || depth == 1 ? UINT32_MAX : block_side;

    SweepPlan plan{layout.order, {}, std::vector<SweepPlan::Phase>(2), threads, depth};
    for (std::uint32_t stripe = 0; stripe < threads; ++stripe) {
        const std::uint32_t top = edges[stripe];
        // The two half wedges at the outer edges make one thread's share.
        const std::uint32_t bottom_above = stripe == 0 ? layout.bands() : top;
        RunList inside(layout, side);
        RunList wedge(layout, side);
        for (std::uint32_t step = 0; step < depth; ++step) {
            const std::uint32_t inset = threads > 1 ? step : 0;
            inside.add_bands(top + inset, edges[stripe + 1] - inset, step);
            wedge.add_bands(bottom_above - inset, bottom_above, step);
            wedge.add_bands(top, top + inset, step);
        }
        plan.phases[0].push_back(inside.runs(plan.fetches));
        plan.phases[1].push_back(wedge.runs(plan.fetches));
    }
    if (threads == 1 || depth == 1) {
        plan.phases.pop_back();
    }
    return plan;
}

constexpr std::uint32_t deep_sweep = 32;

/// With fewer tiles than this for itself, a thread spends longer on meeting the others than on its
/// work.
constexpr std::size_t tiles_worth_a_thread = 256;

/// Tile steps in a stretch.
constexpr std::uint64_t stretch_work = std::uint64_t{1} << 21;

class DenseEngine final : public StretchEngine {
public:
    explicit DenseEngine(EngineOptions options) : options_(std::move(options)) {}

    Stretch compute(Grid& grid, std::uint64_t generations) override {
        TileStore& tiles = tiles_of(grid);
        const std::uint64_t passes =
            stretch_work / RibbonPlan::usual_depth / (tiles.all().size() + 1) + 1;
        generations = std::min(generations, passes * RibbonPlan::usual_depth);
        seams_.step(grid, generations, [&](std::uint64_t count) { step_plane(tiles, count); });
        return {"dense", generations, generations * tiles.all().size() * tile_cells, pool_->size()};
    }

private:
    void step_plane(TileStore& tiles, std::uint64_t generations) {
        tiles.wake_all();
        while (generations > 1 && ribbons_for(tiles).pays(generations)) {
            generations -= ribbons_->step(tiles, generations, pool_of(ribbons_->threads()));
        }
        if (generations > 0) {
            sweep_plane(tiles, generations);
        }
    }

    void sweep_plane(TileStore& tiles, std::uint64_t generations) {
        const SweepPlan& plan = plan_for(tiles, generations == 1 ? 1 : deep_sweep);
        WorkerPool& pool = pool_of(plan.threads);
        while (generations > 0) {
            const auto steps =
                static_cast<std::uint32_t>(std::min<std::uint64_t>(generations, plan.depth));
            for (const SweepPlan::Phase& phase : plan.phases) {
                const auto job = [&](std::uint32_t member) {
                    sweep(tiles, plan, phase[member], steps);
                };
                pool.run(std::ref(job));
            }
            tiles.did_step(steps);
            generations -= steps;
        }
    }

    static void sweep(TileStore& tiles, const SweepPlan& plan, std::span<const SweepPlan::Run> runs,
                      std::uint32_t steps) {
        for (const SweepPlan::Run& run : runs) {
            if (run.step < steps) {
                step_tiles(tiles.view(),
                           std::span(plan.order).subspan(run.begin, run.end - run.begin),
                           tiles.head_plane() ^ (run.step % 2),
                           std::span(plan.fetches)
                               .subspan(run.fetch_begin, run.fetch_end - run.fetch_begin));
            }
        }
    }

    const SweepPlan& plan_for(const TileStore& tiles, std::uint32_t depth) {
        CachedPlan& cached = depth == 1 ? shallow_ : deep_;
        if (cached.stamp != tiles.wiring_stamp()) {
            const std::uint32_t threads = dense_threads(options_, tiles.all().size());
            cached = {plan_sweep(tiles, threads, depth), tiles.wiring_stamp()};
        }
        return cached.plan;
    }

    RibbonPlan& ribbons_for(const TileStore& tiles) {
        if (ribbons_stamp_ != tiles.wiring_stamp()) {
            ribbons_.emplace(tiles, dense_threads(options_, tiles.all().size()));
            ribbons_stamp_ = tiles.wiring_stamp();
        }
        return *ribbons_;
    }

    WorkerPool& pool_of(std::uint32_t threads) {
        if (!pool_ || pool_->size() != threads) {
            pool_ = std::make_unique<WorkerPool>(threads);
        }
        return *pool_;
    }

    struct CachedPlan {
        SweepPlan plan;
        Stamp stamp = Stamp::none;
    };

    EngineOptions options_;
    Seams seams_;
    CachedPlan shallow_;
    CachedPlan deep_;
    std::optional<RibbonPlan> ribbons_;
    Stamp ribbons_stamp_ = Stamp::none;
    std::unique_ptr<WorkerPool> pool_;
};

}  // namespace

std::unique_ptr<StretchEngine> make_dense_engine(const EngineOptions& options) {
    return std::make_unique<DenseEngine>(options);
}

std::uint32_t dense_threads(const EngineOptions& options, std::size_t tiles) {
    static const std::uint32_t cores = available_cores();
    const auto useful = static_cast<std::uint32_t>(tiles / tiles_worth_a_thread);
    return options.threads != 0 ? options.threads : std::clamp(useful, 1U, cores);
}

}  // namespace ticktape
