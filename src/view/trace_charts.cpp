#include "view/trace_charts.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <span>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "table/files/tick_rows.hpp"
#include "view/figure.hpp"
#include "view/vector_names.hpp"

namespace ticktape {
namespace {

/// The rows of one entity in one run, or those of its whole ticks.
struct Track {
    struct Step {
        const FrameRow* row;
        double key;
        bool is_back;  ///< Whether the entity was gone in its run's tick before.
    };

    std::size_t side = 0;
    std::string_view entity;
    std::vector<Step> steps{};
    std::uint64_t last_tick = 0;  ///< Counts the ticks of its run.
    bool is_featured = false;
};

/// In the order in which they first come.
std::vector<Track> tracks_of(const Frames& frames) {
    std::vector<Track> tracks;
    std::map<std::pair<std::size_t, std::string_view>, std::size_t> indexes;
    Both<std::uint64_t> ticks{};
    for (const Frame& frame : frames.frames) {
        Both<bool> has_rows{};
        if (frames.needs_all_rows) {
            has_rows = {true, true};
            ticks = {ticks[0] + 1, ticks[1] + 1};
        }
        for (const FrameRow& row : frame.rows) {
            ticks[row.side] += std::exchange(has_rows[row.side], true) ? 0U : 1U;
            const auto [entry, is_new] = indexes.try_emplace({row.side, row.entity}, tracks.size());
            if (is_new) {
                tracks.push_back({row.side, row.entity});
            }
            Track& track = tracks[entry->second];
            track.steps.push_back(
                {&row, frame.key, !is_new && track.last_tick + 1 < ticks[row.side]});
            track.last_tick = ticks[row.side];
        }
    }
    std::ranges::sort(tracks, {}, [](const Track& track) {
        return std::tuple(track.side, track.steps.front().key, EntityId::of(track.entity));
    });
    return tracks;
}

/// A column against time, or with `x` a path.
struct Plotted {
    std::size_t y = 0;
    std::optional<std::size_t> x{};
};

class TraceCharts {
public:
    /// `featured` are the entities that get a colour and a name. With none, the first that come do.
    TraceCharts(const Frames& frames, std::vector<std::string> featured)
        : frames_(frames), tracks_(tracks_of(frames)) {
        const bool takes_first = featured.empty();
        for (const Track& track : tracks_) {
            has_entities_ = has_entities_ || !track.entity.empty();
            if (takes_first && !track.entity.empty() && featured.size() < most_featured &&
                std::ranges::count(featured, track.entity) == 0) {
                featured.emplace_back(track.entity);
            }
        }
        const auto rank_of = [&](const Track& track) {
            const auto is_its = [&](const std::string& name) {
                return track.entity == name || track.entity.starts_with(name + ", row ");
            };
            return track.entity.empty() ? -1
                                        : std::ranges::find_if(featured, is_its) - featured.begin();
        };
        for (Track& track : tracks_) {
            track.is_featured = rank_of(track) < std::ssize(featured);
        }
        std::ranges::stable_sort(
            tracks_, {}, [&](const Track& track) { return std::pair(track.side, rank_of(track)); });
    }

    /// Whether the trace that is no ghost has a number in that column.
    [[nodiscard]] bool has_number(std::size_t column) const {
        const auto is_number = [&](const Track::Step& step) {
            return step.row->side != frames_.ghost() && std::isfinite(step.row->cells[column]);
        };
        return std::ranges::any_of(tracks_, [&](const Track& track) {
            return std::ranges::any_of(track.steps, is_number);
        });
    }

    void draw_errors(Figure& figure, const std::vector<Mark>& marks) const {
        ReducedLine errors;
        for (const Frame& frame : frames_.frames) {
            if (frames_.needs_all_rows ||
                (!frame.rows.empty() && frame.rows.front().side != frame.rows.back().side)) {
                errors.add({frame.key, frame.error > least_error ? frame.error : 0});
            }
        }
        figure.add_time_chart({fmt::format("Largest error in each {}; red where it is no number",
                                           has_entities_ ? "tick" : "row"),
                               frames_.key_name,
                               {{.name = "",
                                 .samples = errors.samples(),
                                 .colour = {},
                                 .is_only_dots = frames_.is_dotted[0] || frames_.is_dotted[1]}},
                               marks},
                              ValueScale::logarithmic);
    }

    /// `scene` and `mark` may be null.
    void draw_paths(Figure& figure, std::span<const PathColumns> paths, const Scene* scene,
                    const FrameMark* mark) const {
        if (paths.empty()) {
            return;
        }
        const bool from_above = paths.front().from_above;
        Chart chart{from_above ? "Paths from above" : "Paths",
                    from_above ? "x across and z down; a dot is the start" : "a dot is the start",
                    {}};
        std::vector<std::string> owners;
        for (const PathColumns& path : paths) {
            const bool needs_name = !has_entities_ || paths.size() > 1;
            add_lines(chart, {path.y, path.x}, needs_name ? path.name : "", owners);
        }
        if (const std::optional<Sample> place =
                mark != nullptr ? place_of(*mark, paths) : std::nullopt) {
            chart.marks.push_back({mark->label, *place});
        }
        figure.add_map(chart, from_above, from_above ? scene : nullptr);
    }

    /// One chart for each vector or lone column. With entities or two traces, one for each column.
    void draw_columns(Figure& figure, std::span<const std::size_t> columns,
                      const std::vector<Mark>& marks) const {
        const auto stem_at = [&](std::size_t i) { return stem_of(name_of(columns[i]), "xyzw"); };
        while (!columns.empty()) {
            std::size_t count = 1;
            while (!has_entities_ && frames_.labels.size() == 1 && stem_at(0) &&
                   count < columns.size() && stem_at(count) == stem_at(0)) {
                ++count;
            }
            Chart chart{count > 1 ? without_separator(*stem_at(0)) : name_of(columns[0]),
                        frames_.key_name,
                        {},
                        marks};
            std::vector<std::string> owners;
            for (const std::size_t column : columns.first(count)) {
                add_lines(chart, {column}, count > 1 ? name_of(column) : "", owners);
            }
            figure.add_time_chart(chart);
            columns = columns.subspan(count);
        }
    }

private:
    [[nodiscard]] const std::string& name_of(std::size_t column) const {
        return frames_.columns[column].name;
    }

    /// Empty if the track has no cell in one of the columns.
    [[nodiscard]] std::vector<Sample> samples_of(const Track& track, Plotted plotted) const {
        // With many entities, the picture must still be small.
        const std::size_t runs = track.is_featured ? 256 : 16;
        ReducedLine line = track.entity.empty() ? ReducedLine() : ReducedLine(runs);
        bool has_cell = false;
        for (const auto& [row, key, is_back] : track.steps) {
            if (is_back && line.visible()) {
                line.add(Sample::pause());
            }
            const auto is_its = [&](const auto& word) { return word.first == plotted.y; };
            const bool is_empty =
                std::isnan(row->cells[plotted.y]) && std::ranges::none_of(row->words, is_its);
            const double x = plotted.x ? row->cells[*plotted.x] : key;
            has_cell = has_cell || (!is_empty && !std::isnan(x));
            // Among entities, an empty cell is of a row of another kind, and no gap.
            if (!is_empty || !has_entities_) {
                line.add({x, row->cells[plotted.y]});
            }
        }
        return has_cell ? line.samples() : std::vector<Sample>();
    }

    /// `label` tells these lines from the chart's others. `owners` are those of the colours so far.
    /// Of two traces, the first owner has the player's two colours, and each other has one.
    void add_lines(Chart& chart, Plotted plotted, const std::string& label,
                   std::vector<std::string>& owners) const {
        std::size_t faint = 0;
        for (const Track& track : tracks_) {
            const bool is_drawn =
                track.is_featured || (track.side != frames_.ghost() && ++faint <= most_faint);
            std::vector<Sample> samples =
                is_drawn ? samples_of(track, plotted) : std::vector<Sample>();
            if (samples.empty()) {
                continue;
            }
            if (!track.is_featured) {
                chart.faint_lines.push_back(std::move(samples));
                continue;
            }
            std::string name = label;
            if (!track.entity.empty()) {
                name += fmt::format("{}{}", name.empty() ? "" : " of ", track.entity);
            }
            auto colour =
                static_cast<std::size_t>(std::ranges::find(owners, name) - owners.begin());
            if (colour == owners.size()) {
                owners.push_back(name);
            }
            if (frames_.labels.size() > 1) {
                name += (name.empty() ? "" : " in ") + frames_.labels[track.side];
                colour += colour == 0 ? track.side : 1;
            }
            chart.lines.push_back({.name = std::move(name),
                                   .samples = std::move(samples),
                                   .dashed = track.side == frames_.ghost(),
                                   .colour = colour,
                                   .is_only_dots = frames_.is_dotted[track.side]});
        }
        if (!chart.faint_lines.empty()) {
            chart.note =
                frames_.leaves_entities_out || faint > most_faint
                    ? fmt::format("grey: {} of the other entities", chart.faint_lines.size())
                    : "grey: the other entities";
        }
    }

    /// Where the mark's entity is on the first path that has it.
    [[nodiscard]] std::optional<Sample> place_of(const FrameMark& mark,
                                                 std::span<const PathColumns> paths) const {
        const auto frame = std::ranges::find(frames_.frames, mark.key, &Frame::key);
        if (frame == frames_.frames.end()) {
            return std::nullopt;
        }
        for (const FrameRow& row : frame->rows) {
            for (const PathColumns& path : paths) {
                const Sample place{row.cells[path.x], row.cells[path.y]};
                if (row.entity == mark.entity && place.finite()) {
                    return place;
                }
            }
        }
        return std::nullopt;
    }

    const Frames& frames_;
    std::vector<Track> tracks_;  ///< By side, and then the featured first.
    bool has_entities_ = false;
};

std::vector<std::string> column_names(const Frames& frames) {
    const std::vector<std::string_view> names = names_of(frames.columns);
    return {names.begin(), names.end()};
}

/// The columns that the patterns select, in the order of the patterns. Throws Error.
std::vector<std::size_t> select_columns(const Frames& frames,
                                        std::span<const std::string> patterns) {
    std::vector<std::size_t> chosen;
    for (const std::string& pattern : patterns) {
        bool has_match = selects(pattern, frames.key_name);
        for (std::size_t column = 0; column < frames.columns.size(); ++column) {
            const bool is_match = selects(pattern, frames.columns[column].name);
            has_match = has_match || is_match;
            if (is_match && std::ranges::count(chosen, column) == 0) {
                chosen.push_back(column);
            }
        }
        if (!has_match) {
            throw Error("no column matches " + quote(pattern), "check it against the header");
        }
    }
    return chosen;
}

std::vector<std::size_t> choose_charted(const Frames& frames, const ChartOptions& options) {
    constexpr std::size_t most_by_default = 24;
    std::vector<std::size_t> chosen = select_columns(frames, options.columns);
    for (std::size_t i = 0; i < frames.columns.size() && options.columns.empty(); ++i) {
        const FrameColumn& column = frames.columns[i];
        if (chosen.size() < most_by_default && column.name != tick_name &&
            column.kind != ColumnKind::digest) {
            chosen.push_back(i);
        }
    }
    if (chosen.size() > limits::charted_columns) {
        throw Error(fmt::format("{} columns are past the limit of {} in a chart", chosen.size(),
                                limits::charted_columns),
                    "choose fewer");
    }
    return chosen;
}

std::vector<PathColumns> choose_paths(const Frames& frames, const ChartOptions& options) {
    const std::vector<std::string> names = column_names(frames);
    if (options.path.empty()) {
        return find_paths(names);
    }
    const std::vector<std::size_t> two = select_columns(frames, options.path);
    if (two.size() != 2) {
        throw Error(fmt::format("--path names {}", count_of(two.size(), "column")),
                    "name two, as X,Y");
    }
    const std::string& y = names[two[1]];
    return {{names[two[0]] + ", " + y, two[0], two[1], to_lower(y).ends_with('z')}};
}

/// The columns that differ first and have numbers, or else those of the entity that is missing.
std::vector<std::size_t> differing_columns(const Frames& frames, const Difference& difference,
                                           const TraceCharts& charts) {
    constexpr std::size_t most_charts = 3;
    std::vector<std::size_t> chosen;
    const auto add = [&](const std::string& name) {
        const FrameColumn* const column = find_named(frames.columns, name);
        if (column == nullptr || chosen.size() == most_charts) {
            return;
        }
        const auto index = static_cast<std::size_t>(column - frames.columns.data());
        if (std::ranges::count(chosen, index) == 0 && charts.has_number(index)) {
            chosen.push_back(index);
        }
    };
    if (difference.has_entities) {
        std::ranges::for_each(difference.context_columns, add);
    }
    std::ranges::for_each(difference.columns, add, &ColumnDifference::name);
    return chosen;
}

}  // namespace

std::string chart_traces(const ThinnedFrames& frames, const ChartOptions& options) {
    const TraceCharts charts(frames, frames.difference ? featured_entities(*frames.difference)
                                                       : std::vector<std::string>());
    std::vector<std::size_t> columns = choose_charted(frames, options);
    std::erase_if(columns, [&](std::size_t column) { return !charts.has_number(column); });
    Figure figure;
    charts.draw_paths(figure, choose_paths(frames, options), options.scene, nullptr);
    charts.draw_columns(figure, columns, {});
    if (figure.empty()) {
        throw Error("no column to draw has a number in it", "choose others with --columns");
    }
    return figure.svg();
}

std::string chart_difference(const Frames& frames, const Difference& difference,
                             const Scene* scene) {
    const TraceCharts charts(frames, featured_entities(difference));
    std::vector<Mark> marks;
    const FrameMark* first = nullptr;
    if (!difference.first_differences.empty() && !frames.has_word_keys) {
        const std::vector<FrameMark> own = marks_of(difference);
        for (const FrameMark& mark : own) {
            marks.push_back({mark.label, {mark.key, 0}, mark.from});
        }
        const auto found = std::ranges::find(frames.marks, own.front().label, &FrameMark::label);
        first = found != frames.marks.end() ? &*found : nullptr;
    }
    Figure figure;
    if (!difference.columns.empty()) {
        charts.draw_errors(figure, marks);
    }
    charts.draw_paths(figure, find_paths(column_names(frames)), scene, first);
    charts.draw_columns(figure, differing_columns(frames, difference, charts), marks);
    return figure.empty() ? "" : figure.svg();
}

}  // namespace ticktape
