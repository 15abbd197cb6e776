#include "verify/diff/other_text.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

/// A message has room for only some of a line, so that starts near where the two differ.
std::string excerpt(std::string_view text, std::string_view other) {
    constexpr std::size_t lead = 40;
    const auto equal =
        static_cast<std::size_t>(std::ranges::mismatch(text, other).in1 - text.begin());
    return equal > lead ? quote(fmt::format("...{}", text.substr(equal - lead / 2))) : quote(text);
}

}  // namespace

OtherTextComparer::OtherTextComparer(const Both<TickReader>& traces)
    : traces_(traces), are_logs_(traces[0].names_cells() && traces[1].names_cells()) {
    for (std::size_t side = 0; side < 2 && !are_logs_; ++side) {
        if (traces[side].names_cells() && !traces[1 - side].columns().has_other_lines()) {
            lone_log_ = side;
        }
    }
}

void OtherTextComparer::compare(const Both<TickRows>& ticks) {
    has_seen_text_ = true;
    if (lone_log_ || ticks[0].has_same_other_text(ticks[1])) {
        return;
    }
    Both<std::vector<OtherLine>> lines = {ticks[0].other_lines(), ticks[1].other_lines()};
    for (std::size_t side = 0; side < 2 && !are_logs_; ++side) {
        if (!lines[side].empty()) {
            lines[side] = {{as_csv_keeps(other_lines_cell(ticks[side])), lines[side].front().line}};
        }
    }
    first_ = first_difference(lines, ticks[0].moment());
}

std::optional<OtherTextComparer::FirstText> OtherTextComparer::first_difference(
    const Both<std::vector<OtherLine>>& lines, const Moment& moment) {
    const auto [a, b] =
        std::ranges::mismatch(lines[0], lines[1], {}, &OtherLine::text, &OtherLine::text);
    if (a == lines[0].end() && b == lines[1].end()) {
        return std::nullopt;
    }
    // Of two lines that differ, one may just be a line more.
    const auto comes_later = [](const OtherLine& line, auto from,
                                const std::vector<OtherLine>& all) {
        return std::ranges::find(from, all.end(), line.text, &OtherLine::text) != all.end();
    };
    const bool has_first = a != lines[0].end();
    const bool has_second = b != lines[1].end();
    const bool first_is_more = has_second && comes_later(*b, a, lines[0]);
    const bool second_is_more = has_first && comes_later(*a, b, lines[1]);
    FirstText first{moment, {}};
    if (has_first && (first_is_more || !second_is_more)) {
        first.lines[0] = *a;
    }
    if (has_second && (second_is_more || !first_is_more)) {
        first.lines[1] = *b;
    }
    return first;
}

void OtherTextComparer::hand_over(Difference& difference) const {
    if (lone_log_) {
        const std::optional<Warning>& words =
            traces_[*lone_log_].row_reader().other_text()->first_words();
        if (words && difference.equal()) {
            difference.warnings.push_back(*words);
            difference.reservation = "only " + difference.labels[*lone_log_] + " has other text";
        }
        return;
    }
    // A peer that joins late has its own start.
    std::optional<FirstText> first;
    const auto& [a, b] = difference.spans;
    if (are_logs_ && a && b && a->first == b->first) {
        first = first_difference({traces_[0].row_reader().other_text()->lines_above(),
                                  traces_[1].row_reader().other_text()->lines_above()},
                                 a->first);
    }
    const std::string_view when = first ? "before" : "at";
    first = first ? first : first_;
    if (!first || (!difference.first_differences.empty() &&
                   difference.first_differences.front().key.moment < first->moment)) {
        return;
    }
    const std::size_t side = first->lines[0] ? 0 : 1;
    const OtherLine& own = *first->lines[side];
    const std::optional<OtherLine>& other = first->lines[1 - side];
    const std::string other_name = without_controls(difference.names[1 - side]);
    difference.reservation =
        fmt::format("other text differs {} {}", when, difference.when(first->moment));
    difference.is_reservation_earlier =
        !difference.first_differences.empty() &&
        first->moment < difference.first_differences.front().key.moment;
    difference.warnings.push_back(
        {{traces_[side].name().source, own.line},
         other ? fmt::format("{}: this has {}, and {} has {}", difference.reservation,
                             excerpt(own.text, other->text), other_name,
                             excerpt(other->text, own.text))
               : fmt::format("{}: this has {}, and {} does not", difference.reservation,
                             quote(own.text), other_name),
         Doubt::other_lines});
}

}  // namespace ticktape
