// The `dense` engine: every tile in every generation, on bit planes.
//
// One vector instruction handles up to 512 cells (rule-inl.hpp), so the cost does not depend on
// what the cells do, and the limit is how fast the cache delivers three planes and takes one back.
// The tiles are therefore visited in an order that runs many generations on a part of the grid
// while it is in the cache, and that lets threads meet only twice in all those generations
// (sweep_plan.hpp).

#include <algorithm>

#include "base/team.hpp"
#include "wireworld/engines.hpp"
#include "wireworld/sweep_plan.hpp"
#include "wireworld/tile_engine.hpp"

namespace ticktape {
namespace {

constexpr std::uint32_t deep_sweep = 16;

/// With fewer tiles than this, a thread spends longer on meeting the others than on its work.
constexpr std::size_t tiles_worth_a_thread = 256;

class DenseEngine final : public TileEngine {
public:
    explicit DenseEngine(std::uint32_t threads) : threads_(threads) {}

private:
    void step_plane(TileStore& tiles, std::uint64_t generations) override {
        const SweepPlan& plan = plan_for(tiles, generations == 1 ? 1 : deep_sweep);
        if (!team_ || team_->size() != plan.threads) {
            team_ = std::make_unique<Team>(plan.threads);
        }
        while (generations > 0) {
            const auto steps =
                static_cast<std::uint32_t>(std::min<std::uint64_t>(generations, plan.depth));
            for (const SweepPlan::Phase& phase : plan.phases) {
                const auto job = [&](std::uint32_t member) {
                    sweep(tiles, plan, phase[member], steps);
                };
                team_->run(std::ref(job));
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
                           tiles.head_plane() ^ (run.step % 2));
            }
        }
    }

    const SweepPlan& plan_for(const TileStore& tiles, std::uint32_t depth) {
        CachedPlan& cached = depth == 1 ? shallow_ : deep_;
        if (cached.stamp != tiles.wiring_stamp()) {
            const auto useful =
                static_cast<std::uint32_t>(tiles.all().size() / tiles_worth_a_thread);
            const std::uint32_t threads =
                threads_ != 0 ? threads_ : std::min(useful, available_cores());
            cached = {plan_sweep(tiles, threads, depth), tiles.wiring_stamp()};
        }
        return cached.plan;
    }

    struct CachedPlan {
        SweepPlan plan;
        Stamp stamp = Stamp::none;
    };

    std::uint32_t threads_;
    CachedPlan shallow_;
    CachedPlan deep_;
    std::unique_ptr<Team> team_;
};

}  // namespace

std::unique_ptr<Engine> make_dense_engine(const EngineOptions& options) {
    return std::make_unique<DenseEngine>(options.threads);
}

}  // namespace ticktape
