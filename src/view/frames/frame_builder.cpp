#include "view/frames/frame_builder.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <utility>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "base/value.hpp"

namespace ticktape {
namespace {

/// Writes one list of a `FrameGrid`.
class CellList {
public:
    void add(Point position) {
        if (position.y == last_.y && position.x > last_.x) {
            add_number(static_cast<std::uint64_t>(position.x - last_.x));
        } else {
            add_number(0);
            add_step(position.y - last_.y);
            add_step(position.x - last_.x);
        }
        last_ = position;
    }

    [[nodiscard]] std::string take() { return std::move(bytes_); }

private:
    void add_step(std::int64_t step) {
        add_number(static_cast<std::uint64_t>(step < 0 ? -2 * step - 1 : 2 * step));
    }

    void add_number(std::uint64_t number) {
        constexpr std::uint64_t more = 128;
        for (; number >= more; number /= more) {
            bytes_ += static_cast<char>(more + number % more);
        }
        bytes_ += static_cast<char>(number);
    }

    Point last_{0, 0};
    std::string bytes_;
};

}  // namespace

/// A run is read some ticks ahead of the frames, so this keeps what it has shown besides its rows.
class RunRecorder final : public Table {
public:
    using WantsGrid = std::function<bool(std::uint64_t number, double tick)>;

    struct Shown {
        double seconds = 0;
        std::string input;
        std::unique_ptr<FrameGrid> grid;
    };

    RunRecorder(const PlayedRun& run, WantsGrid wants_grid)
        : run_(run), wants_grid_(std::move(wants_grid)) {}

    [[nodiscard]] const ColumnSet& columns() const override { return run_.table->columns(); }

    bool next_row() override {
        if (!run_.table->next_row()) {
            return false;
        }
        if (const double tick = to_double(columns()[0].read());
            std::exchange(tick_, tick) != tick) {
            const bool has_grid = run_.cells && wants_grid_(ticks_, tick);
            shown_.push_back({run_.seconds(), run_.input(), has_grid ? read_grid() : nullptr});
            ++ticks_;
        }
        return true;
    }

    /// What the earliest tick that no frame has had yet showed.
    Shown take() {
        Shown shown = std::move(shown_.front());
        shown_.pop_front();
        return shown;
    }

private:
    std::unique_ptr<FrameGrid> read_grid() {
        CellList wires;
        CellList heads;
        CellList tails;
        run_.cells([&](Point position, Cell cell) {
            wires.add(position);
            if (cell != Cell::conductor) {
                (cell == Cell::head ? heads : tails).add(position);
            }
        });
        if (std::string now = wires.take(); !wires_ || *wires_ != now) {
            wires_ = std::make_shared<std::string>(std::move(now));
        }
        return std::make_unique<FrameGrid>(FrameGrid{wires_, heads.take(), tails.take()});
    }

    const PlayedRun& run_;
    WantsGrid wants_grid_;
    std::optional<double> tick_;
    std::uint64_t ticks_ = 0;
    std::deque<Shown> shown_;
    std::shared_ptr<const std::string> wires_;  ///< Of the last grid.
};

FrameBuilder::FrameBuilder(std::span<const PlayedTrace> traces, const TableOptions& table,
                           const FrameOptions& options)
    : traces_(traces),
      options_(options),
      key_name_(table.key_name()),
      numbers_rows_(table.repeats == Repeats::in_order) {
    start();
    for (std::size_t side = 0; side < traces.size(); ++side) {
        if (const std::optional<PlayedRun>& run = traces[side].run) {
            runs_[side] = std::make_unique<RunRecorder>(
                *run,
                [this](std::uint64_t number, double tick) { return wants_grid(number, tick); });
        }
    }
}

FrameBuilder::~FrameBuilder() = default;

TraceSource FrameBuilder::source(std::size_t side) const {
    return runs_[side] ? TraceSource(*runs_[side], traces_[side].label)
                       : traces_[side].file->source;
}

void FrameBuilder::start() {
    now_ = {};
    now_.frames.key_name = key_name_;
    now_.frames.marks = options_.marks;
    now_.frames.is_of_report = options_.is_for_report;
    // A run is played with every tick, whatever its golden keeps.
    now_.frames.needs_all_rows =
        options_.is_for_report && traces_.size() > 1 && traces_.back().file;
    for (const PlayedTrace& trace : traces_) {
        now_.frames.labels.push_back(trace.label);
    }
}

void FrameBuilder::add_column(std::size_t source, const std::string& name, ColumnKind kind) {
    std::vector<FrameColumn>& columns = now_.frames.columns;
    if (equal_ignoring_case(name, time_column_name)) {
        now_.time_source = source;
    }
    if (name == skipped_hash_name && (runs_[0] || runs_[1])) {
        return;  // The run shows the ticks that it is a hash of.
    }
    const auto selects_it = [&](const std::string& pattern) { return selects(pattern, name); };
    if (!options_.columns.empty() && std::ranges::none_of(options_.columns, selects_it)) {
        return;
    }
    const auto is_about_it = [&](const FrameMark& mark) {
        return std::ranges::count(mark.columns, name) > 0;
    };
    if (columns.size() >= limits::played_columns && !options_.kept_columns.contains(name) &&
        std::ranges::none_of(options_.marks, is_about_it)) {
        now_.has_more_columns = true;
        return;
    }
    // A run knows more of its columns than their names tell.
    for (const std::unique_ptr<RunRecorder>& run : runs_) {
        if (const auto own = run ? run->columns().find(name) : std::nullopt) {
            kind = run->columns()[*own].kind;
        }
    }
    now_.columns.resize(source + 1);
    now_.columns[source] = static_cast<std::uint32_t>(columns.size());
    now_.sources.push_back(source);
    columns.push_back({name, kind});
    for (Frame& frame : now_.frames.frames) {
        for (FrameRow& row : frame.rows) {
            row.cells.push_back(no_number);
        }
    }
}

void FrameBuilder::go_to_frame(std::uint64_t number, Surprise surprise) {
    if (now_.chosen && now_.chosen->number + 1 != number) {
        now_.is_after_gap = {true, true};
    }
    now_.chosen = Frame{.number = number, .surprise = surprise};
}

void FrameBuilder::add_row(std::size_t side, const RowKey& key,
                           const std::function<std::string_view(std::size_t source)>& cell,
                           const RowVerdict& verdict) {
    if (now_.frames.frames.empty() || key.moment != now_.moment) {
        start_frame(key.moment);
    }
    Frame& frame = now_.frames.frames.back();
    if (const auto last = std::exchange(now_.last_keys[side], frame.key); last != frame.key) {
        if (!std::exchange(now_.is_after_gap[side], false) && last) {
            now_.skips_over_steps[side] += frame.key - *last > 1 ? 1 : -1;
        }
        show_side(side, now_.time_source ? cell(*now_.time_source) : "");
    }
    if (verdict.error > 0) {
        frame.error = std::max(frame.error, verdict.error);
        mark_difference(key, verdict.error, verdict.worst_column);
    }
    if (!admits(key)) {
        return;
    }
    FrameRow& row = frame.rows.emplace_back(
        FrameRow{side, track_of(key), std::vector(now_.sources.size(), no_number)});
    for (std::size_t index = 0; index < now_.sources.size(); ++index) {
        put_cell(cell(now_.sources[index]), index, row);
    }
    for (const auto& [source, is_settled, needs_binary64] : verdict.cells) {
        if (source < now_.columns.size() && now_.columns[source]) {
            row.differing.push_back({*now_.columns[source], is_settled});
            now_.frames.columns[*now_.columns[source]].is_binary32 &= !needs_binary64;
        }
    }
}

void FrameBuilder::start_frame(const Moment& moment) {
    std::vector<Frame>& frames = now_.frames.frames;
    Frame frame;
    if (!frames.empty()) {
        end_frame();
        now_.earlier_seconds = frames.back().seconds;
        frame = {frames.back().number + 1, frames.back().key + 1, frames.back().seconds};
    }
    if (now_.chosen) {
        frame.number = now_.chosen->number;
        frame.surprise = now_.chosen->surprise;
    }
    now_.frames.has_word_keys = now_.frames.has_word_keys || !moment.position();
    frame.key = moment.position().value_or(frame.key);
    frames.push_back(std::move(frame));
    now_.moment = moment;
}

void FrameBuilder::end_frame() {
    Frame& frame = now_.frames.frames.back();
    std::ranges::sort(frame.rows, &FrameRow::comes_before);
    now_.entities = std::exchange(now_.present, {});
    if (now_.chosen) {
        return;
    }
    rate_frames();
    now_.bytes += bytes_of(frame);
    if (now_.bytes > options_.most_bytes) {
        now_.frames.thinner.thin(now_.frames, options_.most_bytes / 2);
        now_.bytes = bytes_of(now_.frames);
    }
}

/// The last frame settles how much the one before it stands out.
void FrameBuilder::rate_frames() {
    std::vector<Frame>& frames = now_.frames.frames;
    SurpriseMeter& meter = now_.frames.thinner.meter;
    std::vector<std::size_t> words;
    for (const FrameRow& row : frames.back().rows) {
        words.assign(row.cells.size(), 0);
        for (const auto& [column, word] : row.words) {
            words[column] = std::hash<std::string>()(word);
        }
        meter.see_row(row.side, row.entity, row.cells, words);
    }
    const Surprise surprise = meter.end_frame(frames.back().error);
    if (frames.size() > 1) {
        frames[frames.size() - 2].surprise = surprise;
    }
}

/// Gives the last frame what that side has besides its rows. `time` is the cell of that name.
void FrameBuilder::show_side(std::size_t side, std::string_view time) {
    Frame& frame = now_.frames.frames.back();
    RunRecorder::Shown shown;
    if (runs_[side]) {
        shown = runs_[side]->take();
    } else {
        const PlayedFile& file = *traces_[side].file;
        const Reading given = read_cell_text(time);
        shown.seconds = given.finite() ? given.value : frame.key / file.rate;
        shown.input = file.input ? file.input(frame.key) : "";
    }
    if (now_.last_keys[1 - side] != frame.key || side != now_.frames.ghost()) {
        frame.seconds = std::max(now_.earlier_seconds.value_or(shown.seconds), shown.seconds);
    }
    frame.inputs[side] = std::move(shown.input);
    frame.grids[side] = std::move(shown.grid);
}

/// An entity that was shown in the last frame keeps its place.
bool FrameBuilder::admits(const RowKey& key) {
    const std::string& entity = key.entity;
    if (entity.empty()) {
        return true;
    }
    const auto is_wanted = [&] {
        return std::ranges::count(now_.frames.marks, entity, &FrameMark::entity) > 0 ||
               options_.kept_entities.contains(entity);
    };
    if (now_.entities.size() >= options_.most_entities && !now_.entities.contains(entity) &&
        !is_wanted()) {
        now_.frames.leaves_entities_out = true;
        return false;
    }
    now_.entities.insert(entity);
    now_.present.insert(entity);
    return true;
}

void FrameBuilder::put_cell(std::string_view text, std::size_t index, FrameRow& row) {
    // Whole numbers from here on do not all have a binary64 of their own.
    constexpr double first_inexact_integer = 0x1p53;
    const Reading cell = read_cell_text(text);
    FrameColumn& column = now_.frames.columns[index];
    const bool is_word = column.kind == ColumnKind::text || is_digest(cell, column.kind);
    const bool is_number = cell.finite() && !is_word;
    if (is_number) {
        row.cells[index] = cell.value;
        column.is_binary32 = column.is_binary32 && is_faithful<float>(cell);
    } else if (equal_ignoring_case(text, "true") || equal_ignoring_case(text, "false")) {
        row.cells[index] = to_lower(text.front()) == 't' ? 1 : 0;
    }
    const bool is_inexact =
        cell.kind == CellKind::integer && std::abs(cell.value) >= first_inexact_integer;
    if (!text.empty() && (!is_number || is_inexact)) {
        row.words.emplace_back(index, text.substr(0, limits::played_word_bytes));
    }
}

/// The mark is at the earliest row that differs, and within its step at the largest error.
void FrameBuilder::mark_difference(const RowKey& key, double error, const std::string& column) {
    std::vector<FrameMark>& marks = now_.frames.marks;
    const std::optional<double> position = key.moment.position();
    if (!options_.marks_difference || !position) {
        return;
    }
    if (now_.marked_error) {
        const double marked = marks.back().key;
        if (*position > marked ||
            (*position == marked && (key.step > now_.marked_step || error <= *now_.marked_error))) {
            return;
        }
        marks.pop_back();
    }
    Difference wording;
    wording.key_name = key_name_;
    marks.push_back({*position,
                     "First difference: " + wording.where(key),
                     key.entity,
                     {column},
                     key.repeat,
                     key.phase});
    now_.marked_error = error;
    now_.marked_step = key.step;
}

ThinnedFrames FrameBuilder::finish(std::optional<Difference> difference) {
    ThinnedFrames& frames = now_.frames;
    if (frames.frames.empty()) {
        throw Error(source(0).name(), "the trace has no rows", "check the program that wrote it");
    }
    end_frame();
    if (difference) {
        settle_cells(difference->late_columns);
    }
    // Two thin traces of a long run are curves, unless a report is to show where they differ.
    const auto skips = [&](std::size_t side) { return now_.skips_over_steps[side] > 0; };
    if (difference && key_name_ == tick_name && (options_.is_for_report || skips(0) != skips(1))) {
        frames.is_dotted = {skips(0), skips(1)};
    }
    find_probes();
    if (frames.leaves_entities_out) {
        frames.notes.push_back(
            fmt::format("At most {} entities are shown at a time, and as many more that differ.",
                        options_.most_entities));
    }
    if (now_.has_more_columns) {
        frames.notes.push_back(fmt::format(
            "Columns past the first {} are left out, unless they differ.", limits::played_columns));
    }
    if (options_.marks_difference && difference && !now_.marked_error) {
        mark_early_end();
    }
    for (FrameMark& mark : frames.marks) {
        const RowKey row{now_.moment, mark.entity, mark.repeat, mark.phase};
        mark.entity = track_of(row);
    }
    frames.difference = std::move(difference);
    return std::move(frames);
}

/// Keeps the unsettled cells of the columns that have turned out to be binary64, and no others.
void FrameBuilder::settle_cells(std::span<const ColumnDifference> late_columns) {
    std::vector<FrameColumn>& columns = now_.frames.columns;
    std::vector<bool> is_late(columns.size());
    for (const ColumnDifference& late : late_columns) {
        if (FrameColumn* const column = find_named(columns, late.name)) {
            column->is_binary32 = false;
            is_late[static_cast<std::size_t>(column - columns.data())] = true;
        }
        mark_difference(late.first, least_error, late.name);
    }
    for (Frame& frame : now_.frames.frames) {
        for (FrameRow& row : frame.rows) {
            std::erase_if(row.differing, [&](const DifferingCell& cell) {
                return !cell.is_settled && !is_late[cell.column];
            });
            frame.error = std::max(frame.error, row.differing.empty() ? 0 : least_error);
        }
    }
}

/// A file does not state its columns' kinds, so a probe is known by its name and its values.
void FrameBuilder::find_probes() {
    for (std::size_t i = 0; i < now_.frames.columns.size(); ++i) {
        const auto has_only_states = [i](const Frame& frame) {
            return std::ranges::all_of(frame.rows, [i](const FrameRow& row) {
                const double cell = row.cells[i];
                return std::isnan(cell) || cell == 0 || cell == 1 || cell == 2 || cell == 3;
            });
        };
        FrameColumn& column = now_.frames.columns[i];
        if (column.kind == ColumnKind::number && column.name.starts_with("probe.") &&
            std::ranges::all_of(now_.frames.frames, has_only_states)) {
            column.kind = ColumnKind::cell;
        }
    }
}

/// Runs that are lined up by time need not end in the same row.
void FrameBuilder::mark_early_end() {
    const std::size_t shorter = now_.last_keys[0] < now_.last_keys[1] ? 0 : 1;
    const std::string& label = traces_[shorter].label;
    const std::optional<double> end = now_.last_keys[shorter];
    if (!end) {
        now_.frames.marks.push_back({now_.frames.frames.front().key, label + " has no rows"});
    } else if (end != now_.last_keys[1 - shorter] && key_name_ != time_column_name) {
        now_.frames.marks.push_back(
            {*end, fmt::format("{} ends at {} {}", label, key_name_, *end)});
    } else {
        now_.frames.notes.emplace_back(
            "The runs agree in the ticks and columns that both have. `ticktape diff` compares "
            "them whole.");
    }
}

std::string FrameBuilder::track_of(const RowKey& key) const {
    if (!key.phase.empty() || !numbers_rows_) {
        return key.track();
    }
    return fmt::format("{}{}row {}", key.entity, key.entity.empty() ? "" : ", ", key.repeat + 1);
}

/// Reading a grid costs far more than stepping it, so it is not done for a frame that will go.
bool FrameBuilder::wants_grid(std::uint64_t number, double tick) const {
    constexpr double ticks_around_mark = 256;
    const auto is_near = [&](const FrameMark& mark) {
        return std::abs(mark.key - tick) <= ticks_around_mark;
    };
    return now_.frames.thinner.is_regular(number) ||
           std::ranges::any_of(now_.frames.marks, is_near);
}

}  // namespace ticktape
