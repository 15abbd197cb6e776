#include "wireworld/ribbons/ribbon.hpp"

#include <algorithm>
#include <cassert>
#include <span>

#include <hwy/base.h>

#include "wireworld/ribbons/ribbon_kernels.hpp"

namespace ticktape {
namespace {

constexpr std::size_t cache_line = 64;
constexpr std::ptrdiff_t band_rows = tile_size;

/// Of the buffer, whose top band starts at row 0. A wave reads one row above that.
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
