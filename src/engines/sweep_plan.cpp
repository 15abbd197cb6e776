#include "engines/sweep_plan.hpp"

#include <algorithm>
#include <map>

namespace ticktape {
namespace {

/// The side of a block, in tiles. A block and its border fit in 512 KiB of cache.
constexpr std::uint32_t block_side = 16;

/// The tiles in rows and columns numbered without gaps. Neighbours still differ by at most one.
struct Layout {
    std::vector<TileId> order;
    std::vector<std::uint32_t> column;      ///< Of each entry in `order`.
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

    [[nodiscard]] std::vector<SweepPlan::Run> runs() const {
        std::vector<SweepPlan::Run> all;
        for (const auto& [position, runs] : blocks_) {
            all.insert(all.end(), runs.begin(), runs.end());
        }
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

}  // namespace

SweepPlan plan_sweep(const TileStore& tiles, std::uint32_t threads, std::uint32_t depth) {
    const Layout layout(tiles);
    threads = std::max(1U, std::min(threads, layout.bands()));
    const std::vector<std::uint32_t> edges = deal_stripes(layout, threads);
    for (std::uint32_t stripe = 0; threads > 1 && stripe < threads; ++stripe) {
        depth = std::min(depth, std::max(1U, (edges[stripe + 1] - edges[stripe]) / 2));
    }
    const bool fits_cache = layout.order.size() <= std::size_t{threads} * block_side * block_side;
    const std::uint32_t side = fits_cache || depth == 1 ? UINT32_MAX : block_side;

    SweepPlan plan{layout.order, std::vector<SweepPlan::Phase>(2), threads, depth};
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
        plan.phases[0].push_back(inside.runs());
        plan.phases[1].push_back(wedge.runs());
    }
    if (threads == 1 || depth == 1) {
        plan.phases.pop_back();
    }
    return plan;
}

}  // namespace ticktape
