#include "wireworld/ribbons/ribbon_plan.hpp"

#include <algorithm>
#include <functional>

#include "wireworld/ribbons/ribbon_kernels.hpp"

namespace ticktape {
namespace {

/// In tiles, with the margins. A wave of it just fits a cache of 32 KiB.
constexpr std::int64_t widest_ribbon = 64;

/// A ribbon that is the whole grid may go deeper, and so be folded less often.
constexpr std::uint32_t depth_without_margins = 512;

constexpr std::int64_t fewest_bands_in_a_stripe = std::int64_t{2} * RibbonPlan::margin;

/// Joining the ends of a row costs about as much as this many more tiles in it.
constexpr std::int64_t tiles_for_the_ends = 3;

/// Folding a place and unfolding it costs about as much as stepping it this often.
constexpr double folding_generations = 24;

/// How many times as quickly a place of a ribbon is stepped as a tile is. AVX-512 has cheap shifts.
double ribbon_speed() {
    constexpr std::size_t avx512_bytes = 64;
    return folded_vector_bytes() == avx512_bytes ? 1.45 : 1.85;
}

Rect box_around(const TileStore& tiles) {
    Rect box;
    for (const TileId id : tiles.all()) {
        box = hull(box, {tiles.position(id).x, tiles.position(id).y, 1, 1});
    }
    return box;
}

}  // namespace

RibbonPlan::RibbonPlan(const TileStore& tiles, std::uint32_t threads)
    : box_(box_around(tiles)),
      tiles_in_a_vector_(static_cast<std::int64_t>(8 * folded_vector_bytes() / tile_size)),
      tiles_(static_cast<double>(tiles.all().size())) {
    const double area = static_cast<double>(box_.width) * static_cast<double>(box_.height);
    if (tiles_in_a_vector_ == 0 || area >= ribbon_speed() * tiles_) {
        return;
    }
    const std::int64_t stripes =
        std::clamp<std::int64_t>(box_.height / fewest_bands_in_a_stripe, 1, threads);
    stripes_.resize(static_cast<std::size_t>(stripes));
    std::int64_t top = box_.top;
    for (std::int64_t number = 0; Stripe & stripe : stripes_) {
        const std::int64_t bottom = box_.top + box_.height * ++number / stripes;
        for (std::int64_t left = box_.left; left < box_.right();
             left = stripe.areas.back().right()) {
            const std::int64_t reach = std::max(left - margin, box_.left) + widest_ribbon;
            const std::int64_t right = reach < box_.right() ? reach - margin : box_.right();
            stripe.areas.push_back({left, top, right - left, bottom - top});
            const Rect whole = with_margin(stripe.areas.back());
            places_ += static_cast<double>((whole.width + tiles_for_the_ends) * whole.height);
        }
        top = bottom;
    }
    if (stripes_.size() == 1 && stripes_.front().areas.size() == 1) {
        depth_ = depth_without_margins;
    }
}

bool RibbonPlan::pays(std::uint64_t generations) const {
    const auto steps = static_cast<double>(std::min<std::uint64_t>(generations, depth_));
    return !stripes_.empty() &&
           places_ * (steps + folding_generations) < ribbon_speed() * tiles_ * steps;
}

std::uint32_t RibbonPlan::step(TileStore& tiles, std::uint64_t generations, WorkerPool& pool) {
    const auto steps = static_cast<std::uint32_t>(std::min<std::uint64_t>(generations, depth_));
    const Tile* const all = tiles.view().tiles;
    if (laid_out_for_ != all) {
        for (Stripe& stripe : stripes_) {
            lay_out(tiles, stripe);
        }
        laid_out_for_ = all;
    }
    const auto copy_margins = [&](std::uint32_t member) {
        Stripe& stripe = stripes_[member];
        std::ranges::transform(stripe.borrowed, stripe.copies.begin(),
                               [&](TileId id) { return all[id]; });
    };
    const auto step_ribbons = [&](std::uint32_t member) {
        for (const Ribbon& ribbon : stripes_[member].ribbons) {
            stripes_[member].stepper.step(ribbon, steps, tiles.head_plane());
        }
    };
    pool.run(std::ref(copy_margins));
    pool.run(std::ref(step_ribbons));
    tiles.did_step(steps);
    return steps;
}

/// It is also widened to whole vectors.
Rect RibbonPlan::with_margin(const Rect& area) const {
    const std::int64_t left = std::max(area.left - margin, box_.left);
    const std::int64_t top = std::max(area.top - margin, box_.top);
    const std::int64_t width = std::min(area.right() + margin, box_.right()) - left;
    const std::int64_t vectors = (width + tiles_in_a_vector_ - 1) / tiles_in_a_vector_;
    return {left, top, vectors * tiles_in_a_vector_,
            std::min(area.bottom() + margin, box_.bottom()) - top};
}

void RibbonPlan::lay_out(TileStore& tiles, Stripe& stripe) const {
    stripe.ribbons.clear();
    stripe.borrowed.clear();
    stripe.copies.clear();
    Tile* const all = tiles.view().tiles;
    for (const Rect& area : stripe.areas) {
        const Rect whole = with_margin(area);
        Ribbon& ribbon = stripe.ribbons.emplace_back();
        ribbon.width = static_cast<std::size_t>(whole.width);
        for (std::int64_t y = whole.top; y < whole.bottom(); ++y) {
            for (std::int64_t x = whole.left; x < whole.right(); ++x) {
                const TileId id = tiles.find({x, y});
                if (id == 0) {
                    ribbon.places.push_back({&all[id], nullptr});
                } else if (area.contains({x, y})) {
                    ribbon.places.push_back({&all[id], &all[id]});
                } else {
                    stripe.borrowed.push_back(id);
                    ribbon.places.push_back({&stripe.copies.emplace_back(), nullptr});
                }
            }
        }
        stripe.stepper.reserve(ribbon, depth_);
    }
}

}  // namespace ticktape
