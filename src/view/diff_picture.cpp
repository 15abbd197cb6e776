#include "view/diff_picture.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include <fmt/format.h>

#include "base/limits.hpp"

namespace ticktape {

void DiffPicture::start(std::span<const ColumnPair> pairs) {
    std::vector<std::string> names;
    std::vector<ColumnKind> kinds;
    for (const ColumnPair& pair : pairs) {
        names.push_back(pair.name);
        kinds.push_back(pair.kind);
    }
    // Which columns will differ is not known yet.
    std::vector<std::size_t> charted(std::min(names.size(), limits::charted_columns));
    std::iota(charted.begin(), charted.end(), 0);
    *this = {};
    traces_.assign(2, ReducedTrace(names, kinds, charted, find_paths(names)));
}

void DiffPicture::see(const RowPair& row, const RowKey& key, Both<bool> present) {
    const double time = key.position().value_or(static_cast<double>(rows_));
    ++rows_;
    for (std::size_t side = 0; side < 2; ++side) {
        if (present[side]) {
            traces_[side].add_row(time,
                                  [&](std::size_t column) { return row.reading(side, column); });
        }
    }
    if (!present[0] || !present[1]) {
        return;
    }
    double error = 0;
    for (const Mismatch& cell : row.mismatches) {
        if (!cell.is_digest) {
            error = std::max(error, cell.distance);
        }
    }
    error_.add({time, error});
    if (const auto paths = traces_[0].paths();
        !parting_ && !row.mismatches.empty() && !paths.empty()) {
        parting_ = traces_[0].place_on(paths[0],
                                       [&](std::size_t column) { return row.reading(0, column); });
    }
}

std::string DiffPicture::svg(const Difference& difference, const Shapes* scene) const {
    std::vector<Mark> moments;
    const auto mark = [&](std::string_view what, const RowKey& key) {
        if (const std::optional<double> time = key.position()) {
            moments.push_back(
                {fmt::format("{}: {} {}", what, difference.key_name, key.text()), {*time, 0}});
        }
    };
    std::vector<std::string> columns;
    const auto chart_column = [&](const ColumnDifference& column) {
        const std::vector<std::string> charted = traces_[0].charted_columns();
        if (columns.size() < 3 && std::count(charted.begin(), charted.end(), column.name) > 0) {
            columns.push_back(column.name);
        }
    };
    std::for_each(difference.columns.begin(), difference.columns.end(), chart_column);
    if (!difference.columns.empty()) {
        mark("first difference", difference.columns.front().first);
    }
    std::vector<Mark> places;
    if (parting_ && parting_->finite() && !moments.empty()) {
        places.push_back({moments.front().label, *parting_});
    }
    for (const Cause& cause : difference.causes) {
        if (cause.at) {
            mark(cause.kind == CauseKind::nan ? "NaN" : "divergence", *cause.at);
        }
    }

    Figure figure;
    if (!difference.columns.empty()) {
        figure.add_time_chart({"Largest error in each row; red where it is no number",
                               difference.key_name,
                               {{"", error_.samples()}},
                               moments},
                              ValueScale::logarithmic);
    }
    const Overlay overlay{traces_, difference.labels};
    overlay.draw_paths(figure, scene, places);
    overlay.draw_columns(figure, columns, difference.key_name, moments);
    return figure.empty() ? "" : figure.svg();
}

}  // namespace ticktape
