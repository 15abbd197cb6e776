#include "view/frames/surprise.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace ticktape {
namespace {

/// The ways in which a value can differ from those before and after it.
enum Deviation : std::uint8_t { bend, peak, change_of_kind, deviation_count };

}  // namespace

void SurpriseMeter::see_row(std::size_t side, std::string_view entity,
                            std::span<const double> cells, std::span<const std::size_t> words) {
    auto known = tracks_[side].find(entity);
    if (known == tracks_[side].end()) {
        known = tracks_[side].emplace(entity, Track{}).first;
    }
    Track& track = known->second;
    track.streak = std::exchange(track.next_frame, frame_ + 1) == frame_ ? track.streak + 1 : 1;
    track.columns.resize(cells.size());
    sums_.resize(std::max(sums_.size(), (of_frame_.size() + cells.size()) * deviation_count));
    const bool is_rated = track.streak > 2;
    for (std::size_t i = 0; i < cells.size(); ++i) {
        History& history = track.columns[i];
        see(of_frame_.size() + i, history, cells[i], is_rated);
        if (is_rated && history.is_word_new) {
            note((of_frame_.size() + i) * deviation_count + change_of_kind, 1);
        }
        history.is_word_new = std::exchange(history.word, words[i]) != words[i];
    }
    ++rows_;
}

Surprise SurpriseMeter::end_frame(double error) {
    sums_.resize(std::max(sums_.size(), of_frame_.size() * deviation_count));
    see(0, of_frame_[0], error, frame_ > 1);
    see(1, of_frame_[1], static_cast<double>(rows_), frame_ > 1);
    ++frame_;
    if (tracks_[0].size() + tracks_[1].size() > 2 * rows_) {
        for (auto& tracks : tracks_) {
            std::erase_if(tracks,
                          [&](const auto& entry) { return entry.second.next_frame < frame_; });
        }
    }
    rows_ = 0;
    largest_share_ = 0;
    return std::exchange(largest_, {});
}

void SurpriseMeter::see(std::size_t column, History& history, double value, bool is_rated) {
    const double before = std::exchange(history.before, history.last);
    const double middle = std::exchange(history.last, value);
    const double size = std::abs((before - middle) + (value - middle));
    if (!is_rated || size == 0) {
        return;
    }
    const std::size_t first = column * deviation_count;
    if (std::isfinite(size)) {
        note(first + bend, size);
        note(first + peak,
             std::max(middle - std::max(before, value), std::min(before, value) - middle));
    } else if (std::isfinite(before) != std::isfinite(middle) ||
               std::isfinite(value) != std::isfinite(middle)) {
        note(first + change_of_kind, 1);
    }
}

void SurpriseMeter::note(std::size_t channel, double size) {
    if (size <= 0) {
        return;
    }
    sums_[channel] += size;
    if (size > largest_share_ * sums_[channel]) {
        largest_share_ = size / sums_[channel];
        largest_ = {channel, size};
    }
}

}  // namespace ticktape
