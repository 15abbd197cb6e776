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
    const auto [a, b] =
        std::ranges::mismatch(lines[0], lines[1], {}, &OtherLine::text, &OtherLine::text);
    if (a == lines[0].end() && b == lines[1].end()) {
        return;
    }
    // Of two lines that differ, one may just be a line more.
    const auto comes_later = [](const OtherLine& line, auto from,
                                const std::vector<OtherLine>& all) {
        return std::ranges::find(from, all.end(), line.text, &OtherLine::text) != all.end();
    };
    first_ = {ticks[0].moment(), {}};
    if (a != lines[0].end() && !comes_later(*a, b, lines[1])) {
        first_->lines[0] = *a;
    }
    if (b != lines[1].end() && (!first_->lines[0] || !comes_later(*b, a, lines[0]))) {
        first_->lines[1] = *b;
    }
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
    if (!first_ || (!difference.first_differences.empty() &&
                    difference.first_differences.front().key.moment < first_->moment)) {
        return;
    }
    const std::size_t side = first_->lines[0] ? 0 : 1;
    const OtherLine& own = *first_->lines[side];
    const std::optional<OtherLine>& other = first_->lines[1 - side];
    const std::string other_name = without_controls(difference.names[1 - side]);
    difference.reservation = "other text differs at " + difference.when(first_->moment);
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
