// A trace of any length, reduced to what its charts need.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "table/reading.hpp"
#include "view/figure.hpp"

namespace ticktape {

/// Two columns that are a position on a map.
struct PathColumns {
    std::string name;
    std::size_t x = 0;
    std::size_t y = 0;
    bool from_above = false;  ///< Whether they are x and z.
};

/// The positions among `columns`, such as `body.pos.x` with `body.pos.z`, or `x` with `y`.
std::vector<PathColumns> find_paths(std::span<const std::string> columns);

class ReducedTrace {
public:
    /// `kinds` go with `columns`, and `charted` are indexes into them.
    ReducedTrace(std::vector<std::string> columns, std::vector<ColumnKind> kinds,
                 std::vector<std::size_t> charted, std::vector<PathColumns> paths);

    /// `read(column)` gives a cell of the row.
    template <class Read>
    void add_row(double time, Read read) {
        for (std::size_t i = 0; i < charted_.size(); ++i) {
            series_[i].add({time, number_in(charted_[i], read)});
        }
        for (std::size_t i = 0; i < paths_.size(); ++i) {
            tracks_[i].add(place_on(paths_[i], read));
        }
    }

    /// Where that row is on a path.
    template <class Read>
    [[nodiscard]] Sample place_on(const PathColumns& path, Read read) const {
        return {number_in(path.x, read), number_in(path.y, read)};
    }

    /// The charted columns that have a number.
    [[nodiscard]] std::vector<std::string> charted_columns() const;

    [[nodiscard]] std::span<const PathColumns> paths() const { return paths_; }

    /// The samples of a column or path by its name; none if there is no such.
    [[nodiscard]] std::vector<Sample> series(std::string_view column) const;
    [[nodiscard]] std::vector<Sample> track(std::string_view path) const;

private:
    /// NaN for what is no finite number.
    template <class Read>
    [[nodiscard]] double number_in(std::size_t column, Read read) const {
        const Reading cell = read(column);
        return cell.finite() && !is_digest(cell, kinds_[column]) ? cell.value : NAN;
    }

    std::vector<std::string> columns_;
    std::vector<ColumnKind> kinds_;
    std::vector<std::size_t> charted_;
    std::vector<PathColumns> paths_;
    std::vector<ReducedLine> series_;
    std::vector<ReducedLine> tracks_;
};

/// One trace, or two to be laid over each other.
struct Overlay {
    std::span<const ReducedTrace> traces;
    std::span<const std::string> labels;

    /// The first trace's paths, if it has any. `scene` may be null.
    void draw_paths(Figure& figure, const Shapes* scene, std::vector<Mark> marks = {}) const;

    /// One chart for each vector or lone column among `columns`.
    void draw_columns(Figure& figure, std::span<const std::string> columns,
                      const std::string& time_name, const std::vector<Mark>& marks = {}) const;
};

}  // namespace ticktape
