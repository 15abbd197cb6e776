#include "playback/failure_marks.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "base/limits.hpp"

namespace ticktape {

std::vector<FrameMark> marks_of(const Difference& difference) {
    constexpr std::size_t most_columns = 3;
    std::vector<std::string> columns;
    for (const CellDifference& cell : difference.first_cells) {
        if (columns.size() < most_columns) {
            columns.push_back(cell.column);
        }
    }
    std::vector<FrameMark> marks;
    for (const Milestone& milestone : milestones_of(difference)) {
        marks.push_back({milestone.position, milestone.label, milestone.entity, columns});
    }
    for (std::size_t side = 0; side < 2 && marks.empty(); ++side) {
        const RowKey& key = difference.only_in[side].first;
        const std::optional<double> position = key.moment.position();
        if (difference.only_in[side].rows > 0 && position) {
            marks.push_back({*position,
                             "Only in " + difference.labels[side] + ": " + difference.where(key),
                             key.entity, columns});
        }
    }
    if (marks.empty() && !difference.equal()) {
        marks.push_back(
            {std::numeric_limits<float>::lowest(), "The traces differ: " + summarise(difference)});
    }
    return marks;
}

std::vector<FrameMark> marks_of(std::span<const Violation> violations) {
    constexpr std::size_t most_marks = 32;
    std::vector<FrameMark> marks;
    for (const Violation& violation : violations) {
        if (marks.size() == most_marks) {
            break;
        }
        FrameMark& mark = marks.emplace_back(
            FrameMark{static_cast<double>(violation.tick), describe(violation), violation.entity});
        if (!violation.is_of_rule) {
            mark.columns.push_back(violation.column);
        }
        for (const auto& part : violation.parts) {
            mark.columns.push_back(part.first);
        }
    }
    return marks;
}

FrameOptions options_for_report(std::vector<FrameMark> marks) {
    constexpr std::size_t most_bytes = 32 * limits::mebibyte;
    constexpr std::size_t most_entities = 400;
    return {.most_bytes = most_bytes, .most_entities = most_entities, .marks = std::move(marks)};
}

}  // namespace ticktape
