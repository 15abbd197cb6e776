#include "view/frames/thinner.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace ticktape {
namespace {

std::size_t bytes_kept(const Frames& frames, const std::vector<bool>& is_kept) {
    std::size_t bytes = 0;
    for (std::size_t i = 0; i < is_kept.size(); ++i) {
        bytes += is_kept[i] ? bytes_of(frames.frames[i]) : 0;
    }
    return bytes;
}

/// Keeps more frames, those of least rank first, until all that are kept take `bytes`.
template <class Rank>
void keep_best(const Frames& frames, std::size_t bytes, Rank rank, std::vector<bool>& is_kept) {
    std::vector<std::pair<double, std::size_t>> ranked;
    for (std::size_t i = 0; i < is_kept.size(); ++i) {
        if (!is_kept[i]) {
            ranked.emplace_back(rank(frames.frames[i]), i);
        }
    }
    std::ranges::sort(ranked);
    std::size_t used = bytes_kept(frames, is_kept);
    for (const auto& [place, index] : ranked) {
        used += bytes_of(frames.frames[index]);
        if (used > bytes || !std::isfinite(place)) {
            return;
        }
        is_kept[index] = true;
    }
}

}  // namespace

std::size_t bytes_of(const Frame& frame) {
    std::size_t bytes = sizeof frame + frame.inputs[0].size() + frame.inputs[1].size();
    for (const FrameRow& row : frame.rows) {
        bytes += sizeof row + row.entity.size() + row.cells.size() * sizeof(double) +
                 row.differing.size() * sizeof(DifferingCell);
        for (const auto& word : row.words) {
            bytes += sizeof word + word.second.size();
        }
    }
    for (const std::unique_ptr<FrameGrid>& grid : frame.grids) {
        if (grid) {
            const auto sharers = static_cast<std::size_t>(std::max(1L, grid->wires.use_count()));
            bytes += grid->heads.size() + grid->tails.size() + grid->wires->size() / sharers;
        }
    }
    return bytes;
}

std::size_t bytes_of(const Frames& frames) {
    return bytes_kept(frames, std::vector(frames.frames.size(), true));
}

void Thinner::thin(Frames& frames, std::size_t bytes) {
    std::vector<Frame>& all = frames.frames;
    if (all.size() < 3) {
        return;
    }
    std::vector<bool> is_kept(all.size());
    is_kept[0] = is_kept[all.size() - 2] = is_kept[all.size() - 1] = true;

    const auto distance_to_mark = [&](const Frame& frame) {
        double least = std::numeric_limits<double>::infinity();
        for (const FrameMark& mark : frames.marks) {
            least = std::min(least, std::abs(frame.key - mark.key));
        }
        return least;
    };
    keep_best(frames, bytes_kept(frames, is_kept) + bytes / 4, distance_to_mark, is_kept);
    keep_regular(frames, bytes / 2, is_kept);
    keep_best(
        frames, bytes, [&](const Frame& frame) { return -meter.share_of(frame.surprise); },
        is_kept);

    std::vector<Frame> kept;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (is_kept[i]) {
            kept.push_back(std::move(all[i]));
        }
    }
    all = std::move(kept);
}

void Thinner::keep_regular(const Frames& frames, std::size_t bytes, std::vector<bool>& is_kept) {
    std::vector<bool> regular(is_kept.size());
    for (;; stride_ *= 2) {
        std::transform(frames.frames.begin(), frames.frames.end(), regular.begin(),
                       [&](const Frame& frame) { return is_regular(frame.number); });
        if (bytes_kept(frames, regular) <= bytes || stride_ > frames.frames.back().number) {
            break;
        }
    }
    std::transform(regular.begin(), regular.end(), is_kept.begin(), is_kept.begin(),
                   std::logical_or());
}

}  // namespace ticktape
