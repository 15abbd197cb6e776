#include "view/diff_picture.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/text.hpp"

namespace ticktape {
namespace {

constexpr std::size_t most_differing_charts = 3;

/// Those that differ first and have numbers, or else those of the entity that is missing.
std::vector<std::string> columns_to_chart(const Difference& difference) {
    std::vector<std::string> names;
    const auto add = [&names](const std::string& name) {
        // Some may turn out to hold words.
        if (names.size() < 2 * most_differing_charts && std::ranges::count(names, name) == 0) {
            names.push_back(name);
        }
    };
    if (difference.has_entities) {
        std::ranges::for_each(difference.context_columns, add);
    }
    for (const ColumnDifference& column : difference.columns) {
        if (column.first_cell.severity >= 0) {
            add(column.name);
        }
    }
    return names;
}

}  // namespace

DiffPicture::DiffPicture(const Difference& difference)
    : difference_(difference),
      plan_{difference.compared,
            std::vector(difference.compared.size(), ColumnKind::number),
            {},
            find_paths(difference.compared),
            difference.has_entities} {
    for (const std::string& name : columns_to_chart(difference)) {
        plan_.charted.push_back(static_cast<std::size_t>(std::ranges::find(plan_.columns, name) -
                                                         plan_.columns.begin()));
    }
    plan_.featured = first_entities_to_part(difference, ReducedTrace::most_featured);
    start();
}

void DiffPicture::start() {
    pair_of_.assign(plan_.columns.size(), std::nullopt);
    known_pairs_ = 0;
    traces_.assign(2, ReducedTrace(plan_));
    errors_ = ReducedLine();
    error_.reset();
    rows_ = 0;
    parting_.reset();
}

void DiffPicture::see(const RowPair& row, Both<bool> present) {
    follow(row.pairs());
    const double time = row.moment().position().value_or(static_cast<double>(rows_));
    ++rows_;
    for (std::size_t side = 0; side < 2; ++side) {
        const ReducedTrace::ReadCell read = [&](std::size_t column) {
            return pair_of_[column] ? row.reading(side, *pair_of_[column]) : Reading{};
        };
        if (present[side]) {
            traces_[side].add_row(time, row.entity(), read);
            note_place(row, read);
        }
    }
    if (!present[0] || !present[1]) {
        return;
    }
    if (error_ && error_->x != time) {
        errors_.add(*std::exchange(error_, std::nullopt));
    }
    const double error = row.mismatches.empty() ? 0 : row.worst().severity();
    error_ = {time, std::max(error, error_ ? error_->y : 0)};
}

/// Columns that come late may do so in another order this time.
void DiffPicture::follow(std::span<const ColumnPair> pairs) {
    for (; known_pairs_ < pairs.size(); ++known_pairs_) {
        const std::string& name = pairs[known_pairs_].name;
        const bool is_in_place =
            known_pairs_ < plan_.columns.size() && plan_.columns[known_pairs_] == name;
        const std::size_t column =
            is_in_place ? known_pairs_
                        : static_cast<std::size_t>(std::ranges::find(plan_.columns, name) -
                                                   plan_.columns.begin());
        if (column < pair_of_.size()) {
            pair_of_[column] = known_pairs_;
        }
    }
}

void DiffPicture::note_place(const RowPair& row, const ReducedTrace::ReadCell& read) {
    if (parting_ || difference_.partings.empty()) {
        return;
    }
    const RowKey& first = difference_.partings.front().key;
    if (row.entity() != first.entity || row.moment() != first.moment) {
        return;
    }
    for (const PathColumns& path : plan_.paths) {
        if (const Sample place = traces_[0].place_on(path, read); !parting_ && place.finite()) {
            parting_ = place;
        }
    }
}

std::string DiffPicture::svg(const Scene* scene) const {
    std::vector<Mark> marks;
    for (const Milestone& milestone : milestones_of(difference_)) {
        marks.push_back({milestone.label, {milestone.position, 0}});
    }
    Figure figure;
    if (!difference_.columns.empty() && error_) {
        ReducedLine errors = errors_;
        errors.add(*error_);
        figure.add_time_chart({fmt::format("Largest error in each {}; red where it is no number",
                                           difference_.has_entities ? "tick" : "row"),
                               difference_.key_name,
                               {{"", errors.samples()}},
                               marks},
                              ValueScale::logarithmic);
    }
    std::vector<Mark> places;
    if (parting_ && !marks.empty()) {
        places.push_back({marks.front().label, *parting_});
    }
    std::vector<std::string> columns = traces_[0].charted_columns();
    columns.resize(std::min(columns.size(), most_differing_charts));
    const Overlay overlay{traces_, difference_.labels};
    overlay.draw_paths(figure, scene, places);
    overlay.draw_columns(figure, columns, difference_.key_name, marks);
    return figure.empty() ? "" : figure.svg();
}

}  // namespace ticktape
