#include "verify/diff/line_up.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/io/csv.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "table/files/file_table.hpp"
#include "verify/diff/between_rows.hpp"

namespace ticktape {
namespace {

/// A trace that is keyed by time, and the medians of its first rows.
struct PacedTrace {
    TraceSource source;  ///< The source can be reopened.
    double seconds_per_row = 0;
    double ticks_per_row = 0;            ///< 0 if it has no column `tick`.
    std::vector<double> tick_lengths{};  ///< Seconds, for each of the first rows.
};

/// How far a trace covers the times of another.
struct Coverage {
    std::optional<MomentSpan> span;
    bool is_whole = true;  ///< Whether their ends are no more than a row apart.
    std::optional<RowsBetween::Surprise> surprise{};
    std::optional<Warning> first_words{};  ///< Of its other text, which is not interpolated.
};

/// Times that differ by less than this share of a row are one.
constexpr double moment_tolerance = 1e-3;

/// A step of more than this many usual rows is a hole. Jitter stays below it.
constexpr double longest_step = 2.5;

/// When a tick is.
struct Instant {
    double time = 0;
    double tick = 0;  ///< 0 if the trace does not say.
};

Instant instant_in(FileTable& table) {
    const std::optional<double> time = table.tick().moment().position();
    if (!time) {
        throw Error(table.location(), "the time is no number", "name another --key");
    }
    const std::optional<std::size_t> counter = table.columns().find(tick_name);
    return {*time, counter ? table.reading(*counter).value : 0};
}

double median_of(std::vector<double> values) {
    std::ranges::sort(values);
    return values.empty() ? 0 : values[(values.size() - 1) / 2];
}

/// A long frame is no hole, if the trace's ticks show that.
bool is_hole(const Instant& from, const Instant& to, const PacedTrace& trace) {
    return trace.ticks_per_row > 0 ? to.tick - from.tick > trace.ticks_per_row
                                   : to.time - from.time > longest_step * trace.seconds_per_row;
}

/// `own` at the times of `other`, as the bytes of a CSV file. What no interpolation may hide comes
/// out as a row that only one of the two has: a hole in either, a NaN, or an end that is too early.
/// `coverage` is known once all has been read.
class TraceAtTimes final : public Source {
public:
    TraceAtTimes(const PacedTrace& own, const PacedTrace& other, const DiffOptions& options,
                 Coverage& coverage)
        : own_pace_(own),
          other_pace_(other),
          own_(own.source, options.table),
          times_(other.source, options.table),
          coverage_(coverage) {
        coverage_.first_words = own_.other_text().first_words();
        text_ = csv_cell(own_.columns()[own_.key_column()].name);
        for (std::size_t index = 0; index < own_.columns().size(); ++index) {
            if (const Column& column = own_.columns()[index];
                index != own_.key_column() && !column.hidden) {
                indexes_.push_back(index);
                columns_.push_back(timed_column(column.name, options));
                text_ += ',' + csv_cell(column.name);
            }
        }
        text_ += '\n';
        before_ = read_tick();
        after_ = read_tick();
        has_time_ = before_ && times_.next_tick();
        if (has_time_) {
            now_ = instant_in(times_);
            write_if_beyond(now_.time - before_->at.time);
        }
    }

    std::size_t read(std::span<char> buffer) override {
        while (text_.empty() && before_) {
            if (has_time_) {
                write_next();
            } else {
                write_end();
            }
        }
        const std::size_t count = text_.copy(buffer.data(), buffer.size());
        text_.erase(0, count);
        if (count == 0) {
            coverage_.surprise = between_.finish();
        }
        return count;
    }

private:
    struct Tick {
        Instant at;
        std::map<std::string, std::vector<std::string>> rows{};  ///< By entity.
        bool has_nan = false;
        bool is_written = false;
        bool is_sample = false;  ///< Whether it has been written as it is.
    };

    static TimedColumn timed_column(const std::string& name, const DiffOptions& options) {
        TimedColumn column{name, options.tolerance};
        for (const Wrap& wrap : options.rotations.wraps) {
            column.turn = selects(wrap.columns, name) ? wrap.turn : column.turn;
        }
        for (const ColumnTolerance& given : options.column_tolerances) {
            column.tolerance = selects(given.columns, name) ? given.tolerance : column.tolerance;
        }
        const auto selects_it = [&](const std::string& pattern) { return selects(pattern, name); };
        if (equal_ignoring_case(name, tick_name) ||
            std::ranges::any_of(options.ignored, selects_it) ||
            (!options.columns.empty() && std::ranges::none_of(options.columns, selects_it))) {
            column.tolerance.reset();
        }
        return column;
    }

    std::optional<Tick> read_tick() {
        if (!own_.next_tick()) {
            return std::nullopt;
        }
        Tick tick{instant_in(own_)};
        for (std::size_t row = 0; row < own_.tick().size(); ++row) {
            own_.show_row(row);
            std::vector<std::string>& cells = tick.rows[std::string(own_.entity())];
            for (std::size_t place = 0; place < columns_.size(); ++place) {
                TimedColumn& column = columns_[place];
                const Reading cell = own_.reading(indexes_[place]);
                cells.emplace_back(cell.text);
                column.has_reals = column.has_reals || cell.kind == CellKind::real;
                tick.has_nan = tick.has_nan || cell.kind == CellKind::nan;
            }
        }
        return tick;
    }

    /// With `is_lone`, the tick that is left behind is written under its own time.
    void go_on(bool is_lone) {
        if ((is_lone || before_->has_nan) && !before_->is_written) {
            write_tick(spelled(before_->at.time), 0);
        }
        leave_tick();
        before_ = std::exchange(after_, read_tick());
    }

    [[nodiscard]] bool is_beyond_a_row(double seconds) const {
        return seconds > other_pace_.seconds_per_row * (1 + moment_tolerance);
    }

    /// `seconds` is by how much this trace starts sooner, or goes on longer.
    void write_if_beyond(double seconds) {
        if (is_beyond_a_row(seconds)) {
            coverage_.is_whole = false;
            write_tick(spelled(before_->at.time), 0);
        }
    }

    void write_next() {
        const Instant earlier = std::exchange(now_, instant_in(times_));
        const double near = moment_tolerance * other_pace_.seconds_per_row;
        while (after_ && after_->at.time <= now_.time + near) {
            go_on(is_hole(earlier, now_, other_pace_));
        }
        const double past = now_.time - before_->at.time;
        const bool is_at_tick = std::abs(past) <= near;
        const bool is_between = past > 0 && after_ && !is_hole(before_->at, after_->at, own_pace_);
        if (is_at_tick || is_between) {
            write_tick(times_.reading(times_.key_column()).text,
                       is_at_tick ? 0 : past / (after_->at.time - before_->at.time));
            const Moment& moment = times_.tick().moment();
            coverage_.span = {coverage_.span ? coverage_.span->first : moment, moment};
        } else if (is_beyond_a_row(std::abs(past))) {
            coverage_.is_whole = false;
        }
        has_time_ = times_.next_tick();
    }

    void write_end() {
        if (after_) {
            coverage_.is_whole = coverage_.is_whole && (before_->is_written || !before_->has_nan);
            go_on(false);
            return;
        }
        write_if_beyond(before_->has_nan && !before_->is_written ? INFINITY
                                                                 : before_->at.time - now_.time);
        leave_tick();
        before_.reset();
    }

    void leave_tick() {
        if (!before_->is_sample) {
            between_.add_row({before_->at.time, std::move(before_->rows)});
        }
    }

    /// Reals move evenly from one tick to the next. All else stays until it changes.
    static std::string cell_between(const std::string& before, const std::string& after,
                                    double share, const TimedColumn& column) {
        const Reading a = read_cell_text(before);
        const Reading b = read_cell_text(after);
        if (before == after || !a.finite() || !b.finite() || !column.has_reals) {
            return before;
        }
        return spelled(a.value + column.way(a.value, b.value) * share);
    }

    void write_tick(std::string_view time, double share) {
        before_->is_written = true;
        before_->is_sample = before_->is_sample || share == 0;
        TimedRows sample{read_cell_text(time).value};
        for (const auto& [entity, cells] : before_->rows) {
            const bool goes_on = share > 0 && after_->rows.contains(entity);
            const std::vector<std::string>& later = goes_on ? after_->rows.at(entity) : cells;
            text_ += time;
            for (std::size_t i = 0; i < cells.size(); ++i) {
                text_ += ',' + csv_cell(sample.cells[entity].emplace_back(
                                   cell_between(cells[i], later[i], share, columns_[i])));
            }
            text_ += '\n';
        }
        between_.add_sample(std::move(sample));
    }

    const PacedTrace& own_pace_;
    const PacedTrace& other_pace_;
    FileTable own_;
    FileTable times_;
    Coverage& coverage_;
    std::vector<std::size_t> indexes_;  ///< Of the columns in the trace.
    std::vector<TimedColumn> columns_;
    RowsBetween between_{columns_};
    std::optional<Tick> before_;
    std::optional<Tick> after_;
    bool has_time_ = false;
    Instant now_;  ///< The latest instant of the other trace.
    std::string text_;
};

PacedTrace pace_of(const TraceSource& source, const TableOptions& options) {
    constexpr std::size_t most_rows = 32;
    FileTable table(source, options);
    PacedTrace trace{source};
    std::vector<double> seconds;
    std::vector<double> ticks;
    std::optional<Instant> before;
    while (seconds.size() < most_rows && table.next_tick() && table.tick().moment().position()) {
        const Instant now = instant_in(table);
        if (before) {
            seconds.push_back(now.time - before->time);
            ticks.push_back(now.tick - before->tick);
            trace.tick_lengths.push_back(seconds.back() / std::max(ticks.back(), 1.0));
        }
        before = now;
    }
    trace.seconds_per_row = median_of(seconds);
    trace.ticks_per_row = median_of(ticks);
    return trace;
}

/// Ticks whose lengths differ by less than this share are of one rate.
constexpr double rate_tolerance = 0.01;

bool are_of_two_rates(const std::vector<double>& a, const std::vector<double>& b) {
    const std::size_t count = std::min(a.size(), b.size());
    std::size_t unlike = 0;
    for (std::size_t i = 0; i < count; ++i) {
        unlike += std::abs(a[i] - b[i]) > rate_tolerance * std::max(a[i], b[i]) ? 1U : 0U;
    }
    return count > 1 && 2 * unlike > count;
}

bool may_line_up(std::span<const Peer> peers, const TableOptions& reading) {
    const auto is_shifted = [](const Peer& peer) { return peer.shift.has_value(); };
    return equal_ignoring_case(reading.key.front(), time_column_name) &&
           reading.key_tolerance.exact() && !reading.by_row && reading.has_header &&
           reading.repeats != Repeats::in_order && reading.phase.empty() &&
           std::ranges::none_of(peers, is_shifted);
}

void narrow(Coverage& shared, const Coverage& own) {
    shared.is_whole = shared.is_whole && own.is_whole && own.span;
    if (shared.is_whole) {
        const MomentSpan so_far = shared.span.value_or(*own.span);
        shared.span = {std::max(so_far.first, own.span->first),
                       std::min(so_far.last, own.span->last)};
    }
}

}  // namespace

std::vector<Warning> line_up_by_time(std::span<Peer> peers, DiffOptions& options) {
    if (!may_line_up(peers, options.table_of(0))) {
        return {};
    }
    std::vector<PacedTrace> traces;
    for (Peer& peer : peers) {
        peer.source.keep();
        traces.push_back(pace_of(peer.source, options.table));
    }
    const PacedTrace& coarsest =
        *std::ranges::max_element(traces, {}, &PacedTrace::seconds_per_row);
    std::vector<std::string> names;
    std::vector<Warning> warnings;
    Coverage shared;
    for (std::size_t i = 0; i < peers.size(); ++i) {
        if (are_of_two_rates(traces[i].tick_lengths, coarsest.tick_lengths)) {
            Coverage own;
            const Location& name = traces[i].source.name();
            peers[i].source =
                InputFile(name, std::make_unique<TraceAtTimes>(traces[i], coarsest, options, own));
            peers[i].source.keep();
            narrow(shared, own);
            names.push_back(without_controls(name.source));
            if (own.surprise) {
                warnings.push_back({name,
                                    fmt::format("at time {}, {} is {}, which does not follow from "
                                                "the times around it, and {} has no row there",
                                                spelled(own.surprise->time), own.surprise->column,
                                                quote(own.surprise->cell),
                                                without_controls(coarsest.source.name().source)),
                                    Doubt::between_rows});
            }
            if (const std::optional<Warning>& words = own.first_words) {
                warnings.push_back(*words);
            }
        }
    }
    if (names.empty()) {
        return {};
    }
    if (shared.is_whole) {
        options.span = shared.span;
    }
    options.ignores_tick = true;
    warnings.insert(
        warnings.begin(),
        {Location(),
         fmt::format("the rates differ, so {} is interpolated to the times of {}",
                     fmt::join(names, ", "), without_controls(coarsest.source.name().source))});
    return warnings;
}

}  // namespace ticktape
