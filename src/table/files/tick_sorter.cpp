#include "table/files/tick_sorter.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/limits.hpp"

namespace ticktape {
namespace {

/// Some ten thousand ticks of a small game, or eight of 10,000 entities.
constexpr std::size_t most_window_bytes = 10 * limits::mebibyte;

}  // namespace

std::size_t TickSorter::Run::bytes() const {
    constexpr std::size_t allocator_overhead = 24;
    return sizeof(Run) + moment.cell.size() + packed.size() + allocator_overhead;
}

/// This plays the window as the second pass will, so both agree on which runs are late.
void TickSorter::fetch_late_runs() {
    std::deque<Run> late;
    std::size_t late_bytes = 0;
    std::optional<Moment> passed;
    for (; scanner_.read(scanned_); ++count_) {
        const Moment& moment = scanned_.moment();
        if (!passed || (moment > *passed && !moment.is_near(*passed, options_.key_tolerance))) {
            hold(run_of(scanned_, false));
        } else {
            late_.push_back(count_);
            late_bytes += late.emplace_back(run_of(scanned_, true)).bytes();
        }
        while (window_bytes_ > most_window_bytes) {
            passed = take_earliest().moment;
        }
        if (late_bytes > limits::held_row_bytes) {
            throw Error({scanner_.reader().location().source, scanned_.first_line()},
                        fmt::format("the rows that are out of order are past the limit of {} MiB",
                                    limits::held_row_bytes / limits::mebibyte),
                        "sort them by their key first");
        }
    }
    final_count_ = std::exchange(count_, 0);
    window_bytes_ = 0;
    rising_.clear();
    heap_ = std::move(late);
    std::ranges::make_heap(heap_, comes_after);
}

bool TickSorter::read(TickRows& tick) {
    if (!fill_window()) {
        return false;
    }
    Run run = take_earliest();
    tick.add_packed(run.packed, &run.moment);
    bool is_repeated = false;
    while (!is_empty() && earliest().moment.is_near(tick.moment(), options_.key_tolerance)) {
        Run next = take_earliest();
        again_.add_packed(next.packed, &next.moment);
        if (options_.repeats == Repeats::refused && tick.has_phases()) {
            throw repeated_row({scanner_.reader().location().source, again_.first_line()}, tick, "",
                               options_);
        }
        if (options_.repeats != Repeats::last) {
            tick.add_packed(next.packed, nullptr);
        } else if (is_new_version(tick)) {
            is_repeated = has_gone_back_ = true;
            if (next.number > run.number) {
                run = std::move(next);
                tick.swap(again_);
            }
        }
    }
    // The game has rolled back to this tick and stopped, so all later ones are guesses.
    if (options_.repeats == Repeats::last && is_repeated && run.number / 2 + 1 == final_count_) {
        has_dropped_predictions_ = fill_window();
        is_over_ = true;
        rising_.clear();
        heap_.clear();
    }
    return true;
}

/// An event such as `{"ack": 1, "tick": 5}` names a tick, but repeats none of its values. Of two
/// such runs, the one with fewer values becomes other text of the tick.
bool TickSorter::is_new_version(TickRows& tick) {
    if (!scanner_.names_cells()) {
        return true;
    }
    const FileColumns& columns = scanner_.columns();
    const std::vector<std::uint32_t> before = columns.filled_by(tick, 0);
    const std::vector<std::uint32_t> now = columns.filled_by(again_, 0);
    const auto is_in_both = [&](std::uint32_t column) {
        return std::ranges::binary_search(before, column);
    };
    if (before.empty() || std::ranges::any_of(now, is_in_both)) {
        return true;
    }
    if (now.size() > before.size()) {
        tick.swap(again_);
    }
    std::string text = "named again";
    again_.visit_records(0, SIZE_MAX, [&](std::uint32_t column, std::string_view cell) {
        text += fmt::format(" {}={}", columns[column].name, cell);
    });
    tick.add_other({text, again_.first_line()}, false);
    tick.add_other_text_of(again_);
    return false;
}

bool TickSorter::comes_after(const Run& a, const Run& b) {
    const std::weak_ordering order = a.moment <=> b.moment;
    return std::is_eq(order) ? a.number > b.number : std::is_gt(order);
}

/// False if no run is left.
bool TickSorter::fill_window() {
    while (!is_over_ && window_bytes_ <= most_window_bytes) {
        is_over_ = !scanner_.read(scanned_);
        if (is_over_) {
            break;
        }
        if (!late_.empty() && late_.front() == count_) {
            late_.pop_front();
        } else {
            hold(run_of(scanned_, false));
        }
        ++count_;
        final_count_ = scanner_.upcoming() == nullptr ? count_ : final_count_;
    }
    return !is_empty();
}

TickSorter::Run TickSorter::run_of(const TickRows& tick, bool is_late) {
    tick.pack(packed_);
    return {tick.moment(), 2 * count_ + (is_late ? 1 : 0), packed_};
}

void TickSorter::hold(Run run) {
    window_bytes_ += run.bytes();
    for (; !rising_.empty() && comes_after(rising_.back(), run); rising_.pop_back()) {
        heap_.push_back(std::move(rising_.back()));
        std::ranges::push_heap(heap_, comes_after);
    }
    rising_.push_back(std::move(run));
}

const TickSorter::Run& TickSorter::earliest() const {
    const bool is_in_heap =
        rising_.empty() || (!heap_.empty() && comes_after(rising_.front(), heap_.front()));
    return is_in_heap ? heap_.front() : rising_.front();
}

TickSorter::Run TickSorter::take_earliest() {
    Run run;
    if (!rising_.empty() && &earliest() == &rising_.front()) {
        run = std::move(rising_.front());
        rising_.pop_front();
    } else {
        std::ranges::pop_heap(heap_, comes_after);
        run = std::move(heap_.back());
        heap_.pop_back();
    }
    window_bytes_ -= run.is_late() ? 0 : run.bytes();
    return run;
}

}  // namespace ticktape
