#include "wireworld/hashlife/leaper.hpp"

#include <algorithm>

#include "base/stopwatch.hpp"

namespace ticktape {
namespace {

constexpr std::uint32_t first_level = 2;

constexpr std::uint64_t least_strides_between_reviews = 16;

constexpr std::uint64_t look_ups_between_clock_checks = 4096;

/// About what a miss costs.
constexpr std::uint64_t look_ups_per_miss = 50;

}  // namespace

Leaper::Leaper(const TileStore& tiles, SquarePool& pool, Futures& futures)
    : futures_(futures), mosaic_(tiles, pool) {
    while (mosaic_.level() < first_level) {
        mosaic_.coarsen();
    }
    next_review_ = least_strides_between_reviews * mosaic_.side();
}

bool Leaper::approach(std::uint64_t& target, double seconds) {
    const Stopwatch stopwatch;
    for (std::uint64_t unclocked = 0;;) {
        if (period_) {
            target = time_ + (target - time_) % *period_;
        }
        if (target - time_ < mosaic_.side()) {
            return true;
        }
        if (unclocked >= look_ups_between_clock_checks) {
            if (stopwatch.seconds() > seconds) {
                return false;
            }
            unclocked = 0;
        }

        const std::uint64_t misses_before = futures_.misses(mosaic_.level());
        const std::size_t look_ups = mosaic_.stride(futures_);
        time_ += mosaic_.side();
        look_ups_ += look_ups;
        const std::uint64_t misses = futures_.misses(mosaic_.level()) - misses_before;
        misses_ += misses;
        unclocked += look_ups + look_ups_per_miss * misses + 1;
        if (!period_) {
            period_ = cycle_finder_.observe(mosaic_.squares(), time_);
        }
        // Strides always start at multiples of their length, so that they meet the same phases of
        // the circuit again.
        if (time_ >= next_review_ && time_ % (2 * mosaic_.side()) == 0) {
            review_level();
        }
    }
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
    if (rest < shortest_leap) {
        mosaic_.store(tiles);
        return rest;
    }
    // The shorter strides go to a copy, so that ours stay in step.
    Mosaic copy = mosaic_;
    while (rest >= shortest_leap) {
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

}  // namespace ticktape
