#include "wireworld/ribbons/ribbon_plan.hpp"

#include <algorithm>
#include <cassert>
#include <functional>
#include <span>

#include <hwy/base.h>

#include "wireworld/ribbons/ribbon_kernels.hpp"

namespace ticktape {
namespace {

/// In tiles, with the margins. A wave of such a ribbon just fits a cache of 32 KiB.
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

/// `area` with its margins, and widened to whole vectors.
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

namespace {

constexpr std::size_t cache_line = 64;
constexpr std::ptrdiff_t band_rows = tile_size;

/// The buffer's first row. Its top band starts at row 0, and a wave reads one row above that.
constexpr std::ptrdiff_t first_row = -1;

std::size_t row_bytes_of(const Ribbon& ribbon) {
    return ribbon.width * tile_size / 8;
}

/// An odd number of cache lines, so that the rows of a wave use all sets of the cache.
std::size_t plane_pitch_of(const Ribbon& ribbon) {
    return (((row_bytes_of(ribbon) + 1) / cache_line + 1) | 1) * cache_line;
}

/// Two more rows are summed than are stepped, so a wave is as high as the cache allows.
std::ptrdiff_t wave_height_of(const Ribbon& ribbon) {
    constexpr std::size_t narrow = 24;
    return ribbon.width <= narrow ? 32 : 16;
}

/// How many bands a wave rises.
std::ptrdiff_t bands_risen(std::uint32_t generations) {
    return (generations + band_rows - 1) / band_rows;
}

std::size_t buffer_bytes_for(const Ribbon& ribbon, std::uint32_t generations) {
    const auto rows =
        static_cast<std::size_t>((bands_risen(generations) + 1) * band_rows - first_row);
    return cache_line + 3 * rows * plane_pitch_of(ribbon);
}

void fold_band(std::span<const Ribbon::Place> band, const FoldedRows& rows, std::ptrdiff_t top,
               std::uint64_t* cells) {
    for (std::uint32_t plane = 0; plane < 3; ++plane) {
        for (std::size_t x = 0; x < band.size(); ++x) {
            const Plane& source = band[x].source->planes[plane];
            HWY_UNROLL(64)
            for (std::uint32_t y = 0; y < tile_size; ++y) {
                cells[y * band.size() + x] = source.row(y);
            }
        }
        fold_plane(cells, rows, top, plane);
    }
}

void unfold_top_band(const FoldedRows& rows, std::span<const Ribbon::Place> band,
                     std::uint64_t* cells) {
    for (std::uint32_t plane = 0; plane < 2; ++plane) {
        unfold_plane(rows, 0, plane, cells);
        for (std::size_t x = 0; x < band.size(); ++x) {
            if (band[x].target == nullptr) {
                continue;
            }
            Plane& target = band[x].target->planes[plane];
            HWY_UNROLL(64)
            for (std::uint32_t y = 0; y < tile_size; ++y) {
                target.row(y) = cells[y * band.size() + x];
            }
        }
    }
}

}  // namespace

void RibbonStepper::reserve(const Ribbon& ribbon, std::uint32_t generations) {
    buffer_.resize(std::max(buffer_.size(), buffer_bytes_for(ribbon, generations)));
    cells_.resize(std::max(cells_.size(), ribbon.width * tile_size + 1));
}

void RibbonStepper::step(const Ribbon& ribbon, std::uint32_t generations,
                         std::uint32_t head_plane) {
    assert(buffer_bytes_for(ribbon, generations) <= buffer_.size());
    std::fill_n(buffer_.begin(), buffer_bytes_for(ribbon, generations), 0);
    const std::size_t pitch = plane_pitch_of(ribbon);
    const FoldedRows rows{&buffer_[cache_line + 3 * pitch], row_bytes_of(ribbon), pitch};
    const std::ptrdiff_t risen = bands_risen(generations);
    const std::ptrdiff_t bottom_band = risen * band_rows;
    const std::ptrdiff_t end_row = bottom_band + band_rows;
    const std::ptrdiff_t height = wave_height_of(ribbon);
    const auto bands = static_cast<std::ptrdiff_t>(ribbon.places.size() / ribbon.width);
    const auto band = [&](std::ptrdiff_t number) {
        return std::span(ribbon.places)
            .subspan(static_cast<std::size_t>(number) * ribbon.width, ribbon.width);
    };

    for (std::ptrdiff_t entering = 0; entering < bands + risen; ++entering) {
        // The joining byte before a row goes with it.
        std::copy(rows.plane(first_row + band_rows, 0) - 1, rows.plane(end_row, 0),
                  rows.plane(first_row, 0) - 1);
        if (entering < bands) {
            fold_band(band(entering), rows, bottom_band, cells_.data());
        } else {
            std::fill(rows.plane(bottom_band, 0) - 1, rows.plane(end_row, 0), 0);
        }

        // A wave leaves out the generations in which it is wholly above or below the ribbon.
        const std::ptrdiff_t ribbon_top = bottom_band - entering * band_rows;
        const std::ptrdiff_t ribbon_end = ribbon_top + bands * band_rows;
        for (std::ptrdiff_t top = bottom_band - 1; top < end_row - 1; top += height) {
            const std::ptrdiff_t first = std::max<std::ptrdiff_t>(0, top - ribbon_end + 1);
            const std::ptrdiff_t end =
                std::min<std::ptrdiff_t>(generations, top + height - ribbon_top);
            step_folded(rows, {top, height, first, end}, head_plane);
        }

        if (entering >= risen) {
            unfold_top_band(rows, band(entering - risen), cells_.data());
        }
    }
}

}  // namespace ticktape
