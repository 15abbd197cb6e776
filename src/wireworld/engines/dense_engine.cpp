// The `dense` engine: every tile in every generation, on bit planes.
//
// One vector instruction handles up to 512 cells (rule-inl.hpp), so the cost does not depend on
// what the cells do. The limits are the shifts that bring a cell's neighbours into line with it,
// and how fast the cache delivers three planes and takes one back.
//
// For many generations of a grid that is about rectangular, the rows are folded so that there are
// no shifts, and are stepped in waves that stay in the nearest cache (ribbons/). Otherwise the
// tiles are stepped where they are, in an order that runs many generations on a part of the grid
// while it is in the cache (sweep_plan.hpp). Either way, threads meet only twice in all those
// generations.

#include <algorithm>
#include <optional>

#include "base/platform/resources.hpp"
#include "base/threads.hpp"
#include "wireworld/engines/engines.hpp"
#include "wireworld/engines/seams.hpp"
#include "wireworld/engines/sweep_plan.hpp"
#include "wireworld/ribbons/ribbon_plan.hpp"

namespace ticktape {
namespace {

constexpr std::uint32_t deep_sweep = 32;

/// With fewer tiles than this, a thread spends longer on meeting the others than on its work.
constexpr std::size_t tiles_worth_a_thread = 256;

/// Tile steps in a stretch.
constexpr std::uint64_t stretch_work = std::uint64_t{1} << 21;

class DenseEngine final : public Engine {
public:
    explicit DenseEngine(EngineOptions options) : options_(std::move(options)) {}

    Stretch compute(Grid& grid, std::uint64_t generations) override {
        TileStore& tiles = grid.tiles();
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

std::unique_ptr<Engine> make_dense_engine(const EngineOptions& options) {
    return std::make_unique<DenseEngine>(options);
}

std::uint32_t dense_threads(const EngineOptions& options, std::size_t tiles) {
    static const std::uint32_t cores = available_cores();
    const auto useful = static_cast<std::uint32_t>(tiles / tiles_worth_a_thread);
    return options.threads != 0 ? options.threads : std::clamp(useful, 1U, cores);
}

}  // namespace ticktape
