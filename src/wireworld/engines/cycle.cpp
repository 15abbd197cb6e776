#include "wireworld/engines/cycle.hpp"

#include "base/cycle_finder.hpp"

namespace ticktape {
namespace {

/// A period, if the grid is in its cycle by generation `limit` and that is no longer than `limit`.
/// Also moves `limit` down to a generation that is in the cycle.
std::optional<std::uint64_t> find_period(Grid grid, std::uint64_t& limit, Engine& engine) {
    CycleFinder<GridDigest> finder;
    for (std::uint64_t generation = 0; generation < limit; ++generation) {
        if (const std::optional<std::uint64_t> period = finder.observe(grid.digest(), generation)) {
            limit = generation - *period;
            return period;
        }
        engine.advance(grid, 1);
    }
    // The finder lags behind. If any state has recurred by now, this one will too.
    const GridDigest landmark = grid.digest();
    for (std::uint64_t period = 1; period <= limit; ++period) {
        engine.advance(grid, 1);
        if (grid.digest() == landmark) {
            return period;
        }
    }
    return std::nullopt;
}

/// The first generation that recurs a period later, found by halving. `latest` is known to.
std::uint64_t find_lead_in(Grid grid, std::uint64_t period, std::uint64_t latest, Engine& engine) {
    std::uint64_t earliest = 0;  // The generation that `grid` is at.
    while (earliest < latest) {
        const std::uint64_t middle = earliest + (latest - earliest) / 2;
        Grid candidate = grid;
        engine.advance(candidate, middle - earliest);
        Grid later = candidate;
        engine.advance(later, period);
        if (later.digest() == candidate.digest()) {
            latest = middle;
        } else {
            grid = std::move(candidate);
            engine.advance(grid, 1);
            earliest = middle + 1;
        }
    }
    return latest;
}

}  // namespace

std::optional<Cycle> find_cycle(const Grid& grid, std::uint64_t limit,
                                const EngineOptions& options) {
    const std::unique_ptr<Engine> engine = make_engine(options);
    std::uint64_t in_cycle = limit;
    const std::optional<std::uint64_t> period = find_period(grid, in_cycle, *engine);
    if (!period) {
        return std::nullopt;
    }
    const Cycle cycle{find_lead_in(grid, *period, in_cycle, *engine), *period};
    return cycle.lead_in + cycle.period <= limit ? std::optional(cycle) : std::nullopt;
}

}  // namespace ticktape
