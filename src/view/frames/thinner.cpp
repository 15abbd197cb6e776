#include "view/frames/thinner.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <span>

namespace ticktape {
namespace {

/// The ways in which a value can differ from those before and after it.
enum Deviation : std::uint8_t { bend, peak, change_of_kind, deviation_count };

/// Calls `note(channel, size)` for each way in which `value` deviates.
template <class Note>
void note_deviations(std::size_t column, std::array<double, 3> values, Note& note) {
    const auto [before, value, after] = values;
    const std::size_t first = column * deviation_count;
    const double size = std::abs((before - value) + (after - value));
    if (std::isfinite(size)) {
        note(first + bend, size);
        note(first + peak,
             std::max({0.0, value - std::max(before, after), std::min(before, after) - value}));
    } else if (std::isfinite(before) != std::isfinite(value) ||
               std::isfinite(after) != std::isfinite(value)) {
        note(first + change_of_kind, 1);
    }
}

/// Goes through a frame's rows in their order.
class RowFinder {
public:
    explicit RowFinder(const Frame& frame) : rest_(frame.rows) {}

    /// The row of the same side and entity, or null.
    const FrameRow* find(const FrameRow& row) {
        while (!rest_.empty() && rest_.front().comes_before(row)) {
            rest_ = rest_.subspan(1);
        }
        return !rest_.empty() && !row.comes_before(rest_.front()) ? rest_.data() : nullptr;
    }

private:
    std::span<const FrameRow> rest_;
};

/// The error and the number of rows count as two more columns.
constexpr std::size_t columns_of_frame = 2;

template <class Note>
void note_frame(std::span<const Frame, 3> frames, Note note) {
    const auto count = [&](std::size_t i) { return static_cast<double>(frames[i].rows.size()); };
    note_deviations(0, {frames[0].error, frames[1].error, frames[2].error}, note);
    note_deviations(1, {count(0), count(1), count(2)}, note);
    RowFinder earlier(frames[0]);
    RowFinder later(frames[2]);
    for (const FrameRow& row : frames[1].rows) {
        const FrameRow* const before = earlier.find(row);
        const FrameRow* const after = later.find(row);
        if (before == nullptr || after == nullptr) {
            continue;
        }
        for (std::size_t i = 0; i < row.cells.size(); ++i) {
            note_deviations(columns_of_frame + i, {before->cells[i], row.cells[i], after->cells[i]},
                            note);
        }
        for (const auto& word : row.words) {
            if (std::ranges::find(before->words, word) == before->words.end()) {
                note((columns_of_frame + word.first) * deviation_count + change_of_kind, 1);
            }
        }
    }
}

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
    rate_new_frames(frames);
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
        frames, bytes, [](const Frame& frame) { return -frame.surprise; }, is_kept);

    std::vector<Frame> kept;
    for (std::size_t i = 0; i < all.size(); ++i) {
        if (is_kept[i]) {
            kept.push_back(std::move(all[i]));
        }
    }
    all = std::move(kept);
}

/// A frame's surprise is its largest deviation, as a multiple of the mean one of that kind.
void Thinner::rate_new_frames(Frames& frames) {
    std::vector<Frame>& all = frames.frames;
    sums_.resize((columns_of_frame + frames.columns.size()) * deviation_count);
    const auto first = static_cast<std::size_t>(
        std::ranges::lower_bound(all, next_to_rate_, {}, &Frame::number) - all.begin());
    const auto around = [&](std::size_t i) { return std::span(all).subspan(i - 1).first<3>(); };
    for (std::size_t i = first; i + 1 < all.size(); ++i) {
        note_frame(around(i), [&](std::size_t channel, double size) { sums_[channel] += size; });
    }
    next_to_rate_ = all.back().number;
    for (std::size_t i = first; i + 1 < all.size(); ++i) {
        double share = 0;
        note_frame(around(i), [&](std::size_t channel, double size) {
            if (size > 0) {
                share = std::max(share, size / sums_[channel]);
            }
        });
        all[i].surprise = static_cast<float>(share * static_cast<double>(next_to_rate_));
    }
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
