#include "view/frames/scout.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/limits.hpp"

namespace ticktape {

void Scout::see(const RowPair& row, bool is_missing) {
    if (!first_) {
        first_ = moment_ = row.moment();
    } else if (row.moment() != moment_) {
        end_frame();
        moment_ = row.moment();
    }
    error_ = is_missing ? INFINITY : error_;
    for (const Mismatch& cell : row.mismatches) {
        error_ = std::max({error_, cell.severity(), least_error});
    }
    if (++rows_ > most_entities_) {
        return;
    }
    // The two rows differ only in their mismatches, which are parsed already.
    const std::size_t side = row.is_in(1) ? 1 : 0;
    const std::size_t count = std::min(row.pairs().size(), limits::played_columns);
    cells_.assign(count, no_number);
    words_.assign(count, 0);
    auto mismatch = row.mismatches.begin();
    for (const std::size_t column : row.columns()) {
        if (mismatch != row.mismatches.end() && mismatch->column == column) {
            ++mismatch;
        } else {
            put(row, side, column, row.reading(side, column));
        }
    }
    see_side(row, side);
    if (side == 1 && row.is_in(0)) {
        see_side(row, 0);
    }
}

void Scout::put(const RowPair& row, std::size_t side, std::size_t column, const Reading& cell) {
    if (column < cells_.size()) {
        const bool is_number = cell.finite() && row.pairs()[column].kind != ColumnKind::digest;
        cells_[column] = is_number ? cell.value : no_number;
        words_[column] = is_number ? 0 : std::hash<std::string_view>()(row.text(side, column));
    }
}

void Scout::see_side(const RowPair& row, std::size_t side) {
    for (const Mismatch& cell : row.mismatches) {
        put(row, side, cell.column, cell.cells[side]);
    }
    if (row.phase().empty() && row.repeat() == 0) {
        meter_.see_row(side, row.entity(), cells_, words_);
    } else {
        meter_.see_row(side, row.key().track() + std::to_string(row.repeat()), cells_, words_);
    }
    bytes_ += sizeof(FrameRow) + cells_.size() * sizeof(double);
}

void Scout::end_frame() {
    const Surprise surprise = meter_.end_frame(std::exchange(error_, 0));
    if (surprise.size > 0) {
        rarest_.emplace_back(frames_ - 1, surprise);
    }
    rows_ = 0;
    ++frames_;
    bytes_ += sizeof(Frame);
    if (const std::size_t most_frames = most_bytes_ / sizeof(Frame);
        rarest_.size() > 2 * most_frames) {
        keep_rarest(most_frames);
    }
}

/// The order is complete, so that every standard library keeps the same frames.
void Scout::keep_rarest(std::size_t count) {
    if (count < rarest_.size()) {
        std::ranges::nth_element(rarest_, rarest_.begin() + static_cast<std::ptrdiff_t>(count), {},
                                 [&](const auto& entry) {
                                     return std::pair(-meter_.share_of(entry.second), entry.first);
                                 });
        rarest_.resize(count);
    }
}

void Scout::finish(std::span<const FrameMark> marks) {
    end_frame();
    const std::uint64_t room = std::max<std::uint64_t>(most_bytes_ / (bytes_ / frames_), 4);
    while (frames_ > room && frames_ / stride_ > room / 2) {
        stride_ *= 2;
    }
    keep_rarest(stride_ > 1 ? room / 4 : rarest_.size());
    std::ranges::sort(rarest_, {}, [](const auto& entry) { return entry.first; });
    for (const FrameMark& mark : marks) {
        marked_keys_.push_back(mark.key);
    }
    const double length =
        first_ ? moment_.position().value_or(0) - first_->position().value_or(0) : 0;
    const double share_of_run = static_cast<double>(room) / static_cast<double>(frames_);
    reach_ =
        length * share_of_run / 8 / static_cast<double>(std::max<std::size_t>(marks.size(), 1));
}

std::optional<Surprise> Scout::choose(std::uint64_t number, double key) const {
    const auto rare = std::ranges::lower_bound(rarest_, number, {},
                                               [](const auto& entry) { return entry.first; });
    if (rare != rarest_.end() && rare->first == number) {
        return rare->second;
    }
    const bool is_near_mark = std::ranges::any_of(
        marked_keys_, [&](double marked) { return std::abs(key - marked) <= reach_; });
    if (number % stride_ == 0 || number + 2 >= frames_ || is_near_mark) {
        return Surprise{};
    }
    return std::nullopt;
}

}  // namespace ticktape
