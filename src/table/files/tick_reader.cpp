#include "table/files/tick_reader.hpp"

#include <utility>

#include <fmt/format.h>

#include "base/limits.hpp"

namespace ticktape {
namespace {

/// Some thousand ticks of a small game, or eight of 10,000 entities. A file with a deeper rollback
/// is sorted.
constexpr std::size_t room_for_rollbacks = 10 * limits::mebibyte;

std::size_t room_for(Sorting sorting, Repeats repeats) {
    if (sorting == Sorting::full) {
        return limits::held_row_bytes;
    }
    return repeats == Repeats::last ? room_for_rollbacks : 0;
}

}  // namespace

TickReader::TickReader(InputFile file, TableOptions options, Sorting sorting)
    : options_(std::move(options)),
      scanner_(std::move(file), options_),
      arranger_(scanner_, options_),
      room_to_sort_(room_for(sorting, options_.repeats)) {}

std::string TickReader::doubt() const {
    const std::optional<std::uint64_t> line = arranger_.first_superseded_line();
    if (!line || has_gone_back_) {
        return row_reader().doubt();
    }
    return located_message(
        {file().whole().source, *line},
        fmt::format(
            "this row is dropped for a later one, but the log never goes back to an earlier {}; "
            "if that is no rollback, pass --entity or --repeats in-order",
            options_.key_name()));
}

const Moment* TickReader::upcoming() const {
    const Moment* const next = scanner_.upcoming();
    return room_to_sort_ == 0 && next != nullptr && (!last_ || *next > *last_) ? next : nullptr;
}

void TickReader::resume_after(const Moment& last) {
    last_ = last;
    scanner_.resume();
}

bool TickReader::read(TickRows& tick) {
    if (room_to_sort_ > 0 ? !read_sorted(tick) : !scanner_.read(tick)) {
        return false;
    }
    arranger_.arrange(tick);
    require_rising(tick.moment(), tick.line(0));
    last_ = tick.moment();
    has_shared_tick_ =
        has_shared_tick_ || (tick.size() > 1 && tick.entity(0) != tick.entity(tick.size() - 1));
    return true;
}

bool TickReader::read_sorted(TickRows& tick) {
    while ((held_.empty() || held_bytes_ <= room_to_sort_) && scanner_.read(tick)) {
        hold(tick);
    }
    if (held_.empty()) {
        return false;
    }
    tick = std::move(held_.extract(held_.begin()).mapped());
    held_bytes_ -= tick.bytes();
    return true;
}

void TickReader::hold(TickRows& run) {
    auto known = held_.lower_bound(run.moment());
    const auto is_same_tick = [&](auto entry) {
        return entry != held_.end() && entry->first.is_near(run.moment(), options_.key_tolerance);
    };
    if (!is_same_tick(known) && known != held_.begin()) {
        --known;
    }
    if (!is_same_tick(known)) {
        // A copy takes no more memory than it needs, and leaves the run's to be used again.
        held_bytes_ += held_.emplace(run.moment(), run).first->second.bytes();
        return;
    }
    has_gone_back_ = true;
    TickRows& tick = known->second;
    held_bytes_ -= tick.bytes();
    if (options_.repeats == Repeats::last) {
        tick = run;
    } else {
        tick.append(run);
    }
    held_bytes_ += tick.bytes();
}

void TickReader::require_rising(const Moment& moment, std::uint64_t line) const {
    if (!last_ || moment > *last_) {
        return;
    }
    const Location where{file().whole().source, line};
    const std::string cause =
        fmt::format("{0} {1} follows {0} {2}", options_.key_name(), moment.text(), last_->text());
    if (moment == *last_ && room_to_sort_ == 0) {
        throw OutOfOrder(where,
                         fmt::format("{} {} is repeated", options_.key_name(), moment.text()),
                         "pass --entity COLUMN if that tells its rows apart, or --repeats");
    }
    if (room_to_sort_ == limits::held_row_bytes) {
        throw Error(where,
                    fmt::format("{}, and the rows are past the limit of {} MiB for sorting", cause,
                                limits::held_row_bytes / limits::mebibyte),
                    "sort them by their key first");
    }
    throw OutOfOrder(where, cause,
                     "pass --repeats last if ticks are logged again after a rollback, or sort the "
                     "rows; only regular files can be compared in any order");
}

}  // namespace ticktape
