#include "verify/diff/line_up.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/io/csv.hpp"
#include "base/io/output_file.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "table/files/file_table.hpp"

namespace ticktape {
namespace {

/// Ticks whose lengths differ by less than this share are of one rate.
constexpr double rate_tolerance = 0.01;

/// Times that differ by less than this share of a tick are one.
constexpr double moment_tolerance = 1e-3;

double time_in(const FileTable& table) {
    const std::optional<double> time = table.tick().moment().position();
    if (!time) {
        throw Error(table.location(), "the time is no number", "name another --key");
    }
    return *time;
}

/// A trace that leaves out ticks is known by its column `tick`.
std::vector<double> first_tick_lengths(const TraceSource& source, const TableOptions& options) {
    constexpr std::size_t most = 32;
    FileTable table(source.another(), options);
    const std::optional<std::size_t> counter = table.columns().find(tick_name);
    std::vector<double> lengths;
    std::optional<std::pair<double, double>> before;
    while (lengths.size() < most && table.next_tick() && table.tick().moment().position()) {
        const double tick = counter ? table.reading(*counter).value : 0;
        if (before) {
            lengths.push_back((time_in(table) - before->first) /
                              std::max(tick - before->second, 1.0));
        }
        before = {time_in(table), tick};
    }
    return lengths;
}

bool are_of_two_rates(const std::vector<double>& a, const std::vector<double>& b) {
    const std::size_t count = std::min(a.size(), b.size());
    std::size_t unlike = 0;
    for (std::size_t i = 0; i < count; ++i) {
        unlike += std::abs(a[i] - b[i]) > rate_tolerance * std::max(a[i], b[i]) ? 1U : 0U;
    }
    return count > 1 && 2 * unlike > count;
}

double mean_of(const std::vector<double>& lengths) {
    return std::accumulate(lengths.begin(), lengths.end(), 0.0) /
           static_cast<double>(std::max<std::size_t>(lengths.size(), 1));
}

/// Reals move evenly from one tick to the next. All else stays until it changes.
std::string cell_between(const std::string& before, const std::string& after, double share) {
    const Reading a = read_cell_text(before);
    const Reading b = read_cell_text(after);
    const bool has_real = a.kind == CellKind::real || b.kind == CellKind::real;
    if (before == after || share == 0 || !a.finite() || !b.finite() || !has_real) {
        return before;
    }
    return spelled(a.value + (b.value - a.value) * share);
}

/// How far a trace covers the times of another.
struct Coverage {
    std::optional<MomentSpan> span;
    bool is_whole = true;  ///< Whether their ends are no more than a tick apart.
};

/// One trace as CSV, at the times of another.
class TraceAtTimes final : public Source {
public:
    TraceAtTimes(const TraceSource& own, const TraceSource& other, const TableOptions& options,
                 double other_tick_length, Coverage& coverage)
        : own_(own.another(), options),
          times_(other.another(), options),
          slack_(other_tick_length),
          coverage_(coverage) {
        text_ = csv_cell(own_.columns()[own_.key_column()].name);
        for (std::size_t index = 0; index < own_.columns().size(); ++index) {
            if (index != own_.key_column() && !own_.columns()[index].hidden) {
                columns_.push_back(index);
                text_ += ',' + csv_cell(own_.columns()[index].name);
            }
        }
        text_ += '\n';
        before_ = read_tick();
        after_ = read_tick();
        if (before_ && times_.next_tick()) {
            has_time_ = true;
            write_if_lone(time_in(times_) - before_->time);
        }
    }

    std::size_t read(std::span<char> buffer) override {
        while (text_.empty() && write_next()) {
        }
        const std::size_t count = text_.copy(buffer.data(), buffer.size());
        text_.erase(0, count);
        return count;
    }

private:
    struct Tick {
        double time = 0;
        std::map<std::string, std::vector<std::string>> rows;  ///< By entity.
    };

    std::optional<Tick> read_tick() {
        if (!own_.next_tick()) {
            return std::nullopt;
        }
        Tick tick{time_in(own_), {}};
        for (std::size_t row = 0; row < own_.tick().size(); ++row) {
            own_.show_row(row);
            std::vector<std::string>& cells = tick.rows[std::string(own_.entity())];
            for (const std::size_t column : columns_) {
                cells.emplace_back(own_.reading(column).text);
            }
        }
        return tick;
    }

    void go_on() { before_ = std::exchange(after_, read_tick()); }

    /// If this trace starts sooner or goes on longer by that much, it has to show as a difference.
    void write_if_lone(double seconds) {
        if (seconds > slack_ * (1 + moment_tolerance)) {
            coverage_.is_whole = false;
            write_tick(spelled(before_->time), 0);
        }
    }

    bool write_next() {
        if (!has_time_) {
            return write_end();
        }
        last_time_ = time_in(times_);
        const double near = moment_tolerance * slack_;
        while (after_ && after_->time <= last_time_ + near) {
            go_on();
        }
        const double past = last_time_ - before_->time;
        const bool is_at_tick = std::abs(past) <= near;
        if (is_at_tick || (past > 0 && after_)) {
            write_tick(times_.reading(times_.key_column()).text,
                       is_at_tick ? 0 : past / (after_->time - before_->time));
            const Moment& moment = times_.tick().moment();
            coverage_.span = {coverage_.span ? coverage_.span->first : moment, moment};
        } else if (std::abs(past) > slack_ * (1 + moment_tolerance)) {
            coverage_.is_whole = false;
        }
        has_time_ = times_.next_tick();
        return true;
    }

    bool write_end() {
        while (after_) {
            go_on();
        }
        if (before_) {
            write_if_lone(before_->time - last_time_);
        }
        before_.reset();
        return !text_.empty();
    }

    void write_tick(std::string_view time, double share) {
        for (const auto& [entity, cells] : before_->rows) {
            const bool goes_on = share > 0 && after_->rows.contains(entity);
            const std::vector<std::string>& later = goes_on ? after_->rows.at(entity) : cells;
            text_ += time;
            for (std::size_t i = 0; i < cells.size(); ++i) {
                text_ += ',' + csv_cell(cell_between(cells[i], later[i], share));
            }
            text_ += '\n';
        }
    }

    FileTable own_;
    FileTable times_;
    double slack_;  ///< Seconds by which the ends of the two may differ.
    Coverage& coverage_;
    std::vector<std::size_t> columns_;
    std::optional<Tick> before_;
    std::optional<Tick> after_;
    bool has_time_ = false;
    double last_time_ = 0;
    std::string text_;
};

}  // namespace

std::string line_up_by_time(std::span<Peer> peers, DiffOptions& options) {
    const TableOptions reading = options.table_of(0);
    const bool is_plain =
        reading.key_tolerance.exact() && !reading.by_row && reading.has_header &&
        reading.repeats != Repeats::in_order &&
        std::ranges::none_of(peers, [](const Peer& peer) { return peer.shift.has_value(); });
    if (!equal_ignoring_case(reading.key.front(), time_column_name) || !is_plain) {
        return "";
    }
    std::vector<std::vector<double>> lengths;
    for (Peer& peer : peers) {
        peer.source.keep();
        lengths.push_back(first_tick_lengths(peer.source, reading));
    }
    const auto slowest = std::ranges::max_element(lengths, {}, mean_of);
    const TraceSource& times = peers[static_cast<std::size_t>(slowest - lengths.begin())].source;
    std::string names;
    Coverage shared;
    for (std::size_t i = 0; i < peers.size(); ++i) {
        if (TraceSource& source = peers[i].source; are_of_two_rates(lengths[i], *slowest)) {
            names += (names.empty() ? "" : ", ") + source.name().source;
            Coverage coverage;
            source =
                InputFile(source.name(), std::make_unique<TraceAtTimes>(
                                             source, times, reading, mean_of(*slowest), coverage));
            source.keep();
            shared.is_whole = shared.is_whole && coverage.is_whole && coverage.span;
            if (shared.is_whole) {
                const MomentSpan so_far = shared.span.value_or(*coverage.span);
                shared.span = {std::max(so_far.first, coverage.span->first),
                               std::min(so_far.last, coverage.span->last)};
            }
        }
    }
    if (names.empty()) {
        return "";
    }
    if (shared.is_whole) {
        options.span = shared.span;
    }
    options.ignores_tick = true;
    return fmt::format("the rates differ, so {} is interpolated to the times of {}", names,
                       times.name().source);
}

}  // namespace ticktape
