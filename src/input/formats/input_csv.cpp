// Per-tick CSV: one row for each tick, with columns found by name.
#include "input/formats/input_csv.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/cell_text.hpp"
#include "base/io/csv.hpp"
#include "base/limits.hpp"
#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "input/recording.hpp"
#include "input/terms.hpp"

namespace ticktape {

InputColumn input_column_named(std::string_view header) {
    std::string_view name = without_first_player(header);
    const std::uint32_t player = take_further_player(name);
    for (const auto& [prefix, role] :
         {std::pair{axis_prefix, InputRole::axis}, {action_prefix, InputRole::action}}) {
        if (starts_with_ignoring_case(name, prefix) && name.size() > prefix.size()) {
            return {role, player, name.substr(prefix.size())};
        }
    }
    const auto found = std::ranges::find(input_role_names, plain_column_name(name));
    if (found == input_role_names.end()) {
        return {};
    }
    const auto role = static_cast<InputRole>(found - input_role_names.begin());
    const bool belongs_to_nobody = role == InputRole::tick || role == InputRole::edits;
    if (belongs_to_nobody && name.size() < header.size()) {
        return {};
    }
    return {role, player};
}

std::string plain_column_name(std::string_view header) {
    std::string name = to_lower(header);
    std::ranges::replace_if(
        name, [](char c) { return c == ' ' || c == '-'; }, '_');
    return name;
}

bool is_input_column(std::string_view name) {
    return input_column_named(name).role != InputRole::ignored;
}

namespace {

/// The lengths of a table's rows, from its column `dt` or `time`.
class FrameTimes {
public:
    /// `csv` has read its header, and must outlive this.
    FrameTimes(const CsvReader& csv, const RecordingOptions& options);

    /// Whether a column of that name has times.
    static bool is_time_column(std::string_view name);

    [[nodiscard]] bool are_there() const { return column_.has_value(); }

    /// Seconds that the present row lasts; nothing if it does not say. Throws Error.
    std::optional<float> read();

private:
    std::optional<float> since_last_row(double time);

    const CsvReader& csv_;
    std::optional<std::size_t> column_;  ///< The column of times, if one is used.
    bool has_totals_ = false;            ///< Whether that column is `time`, and not `dt`.
    std::optional<double> last_time_;
    double counted_ = 0;  ///< The time that the lengths so far add up to.
    std::string scratch_;
};

FrameTimes::FrameTimes(const CsvReader& csv, const RecordingOptions& options) : csv_(csv) {
    for (std::size_t column = 0; column < csv.header().size(); ++column) {
        const std::string& name = csv.header()[column];
        if (equal_ignoring_case(name, "dt") || (is_time_column(name) && !column_)) {
            column_ = column;
            has_totals_ = !equal_ignoring_case(name, "dt");
        }
    }
    if (!options.reads_frame_times()) {
        column_.reset();
    }
}

bool FrameTimes::is_time_column(std::string_view name) {
    return equal_ignoring_case(name, "dt") || equal_ignoring_case(name, "time");
}

std::optional<float> FrameTimes::read() {
    if (!column_) {
        return std::nullopt;
    }
    const std::string_view cell = csv_.with_decimal_point(csv_.cells()[*column_], scratch_);
    if (cell.empty()) {
        throw Error("the row has no " + quote(csv_.header()[*column_]),
                    "give each row its seconds, or pass --timing fixed");
    }
    return has_totals_ ? since_last_row(read_finite<double>(cell, "the time"))
                       : read_frame_time(cell);
}

std::optional<float> FrameTimes::since_last_row(double time) {
    const std::optional<double> before = std::exchange(last_time_, time);
    if (!before && (time < 0 || time > longest_likely_frame)) {
        counted_ = time;
        return std::nullopt;
    }
    if (const double step = time - before.value_or(0); step < 0 || step > limits::frame_seconds) {
        throw Error(
            fmt::format("the time goes from {} to {}", before.value_or(0), time),
            fmt::format("write the seconds so far, which rise by at most the limit of {} a row",
                        limits::frame_seconds));
    }
    // The length is measured from the sum so far and not from the row before, so that rounding to
    // binary32 does not add up.
    const auto dt = static_cast<float>(std::max(time - counted_, 0.0));
    counted_ += dt;
    return dt;
}

using Role = InputRole;

/// Reads a flag in any of the ways that games and spreadsheets write one.
bool read_held(std::string_view cell, std::string_view column) {
    const std::optional<double> number = cell.empty() ? 0 : parse_finite<double>(cell);
    if (number == 0 || number == 1) {
        return number == 1;
    }
    if (number) {
        throw Error(fmt::format("{} is {}", printable(column), quote(cell)),
                    "write 0 or 1; a strength belongs in a column axis.NAME");
    }
    return read_flag(cell, printable(column));
}

class InputCsv final : public Recording {
public:
    InputCsv(InputFile file, const RecordingOptions& options)
        : csv_(std::move(file), is_input_column, "tick"),
          times_(csv_, options),
          first_tick_(options.first_frame.value_or(1)),
          warn_(options.warn) {
        const std::vector<std::string>& preamble = csv_.preamble();
        for (std::size_t i = 0; i < preamble.size(); ++i) {
            rate_.read(preamble[i], {csv_.file().location().source, i + 1});
        }
        blame(csv_.file().location(), [this] { read_header(); });
        csv_.watch_comments([this](std::string_view line) { read_comment(line); });
        // The rate may stand below the header, and has to be known now.
        if (!csv_.next_row()) {
            throw Error(csv_.file().whole(), "the recording has no rows",
                        "write one for each tick");
        }
        if (!options.rate) {
            rate_.require_clear();
        }
    }

    std::uint64_t next(Input& input) override {
        if (rows_ > 0 && !csv_.next_row()) {
            return 0;
        }
        input.clear();
        blame(csv_.file().location(), [&] {
            for (std::size_t column = 0; column < columns_.size(); ++column) {
                read_cell(column, input);
            }
            input.dt = times_.read();
            require_seconds(std::exchange(last_dt_, input.dt), input.dt, rate_.get());
            check_frame();
            check_last_row();
        });
        ++rows_;
        return 1;
    }

    [[nodiscard]] RecordingTraits traits() const override {
        return {rate_.get(), times_.are_there(), true};
    }

private:
    [[nodiscard]] bool has(const InputColumn& column) const {
        return std::ranges::count(columns_, column) > 0;
    }

    void read_comment(std::string_view line) {
        const double before = rate_.get().value_or(usual_rate);
        rate_.read(line, csv_.file().location());
        if (rows_ > 0 && rate_.get().value_or(usual_rate) != before) {
            throw Error(csv_.file().location(), "the rate changes in the middle of the recording",
                        "state one rate, above the first row");
        }
    }

    void read_header() {
        for (const std::string& name : csv_.header()) {
            const InputColumn column = input_column_named(name);
            if (column.role < Role::axis && has(column)) {
                throw Error("there are two columns for " + quote(name), "remove one");
            }
            columns_.push_back(column);
        }
        std::vector<std::string_view> ignored;
        for (const std::string& name : csv_.header()) {
            if (!is_input_column(name) && !FrameTimes::is_time_column(name)) {
                refuse_misspelling(name);
                ignored.push_back(name);
            }
        }
        const bool has_input = std::ranges::any_of(columns_, [](const InputColumn& column) {
            return column.role != Role::tick && column.role != Role::ignored;
        });
        if (!ignored.empty() && !has_input) {
            throw Error("no column holds input",
                        "give a recording with keys, buttons, mouse_dx, mouse_dy, wheel, axis.NAME "
                        "or action.NAME columns, not a trace");
        }
        if (!has({Role::tick})) {
            csv_.keep_empty_rows();
            find_frame_column();
        }
        for (const std::string_view name : ignored) {
            if (!frame_column_ || name != csv_.header()[*frame_column_]) {
                doubt_ignored_column(name);
            }
        }
    }

    /// A column with a key's name is surely meant as input, unless it may be a coordinate.
    void doubt_ignored_column(std::string_view name) const {
        const std::string lower = to_lower(name);
        const bool names_key = Key::find(name) && lower != "x" && lower != "y" && lower != "z";
        warn_.doubt(names_key ? Doubt::lost_input : Doubt::unread_input, csv_.file().location(),
                    fmt::format("the column {} is not played; input belongs in the column 'keys', "
                                "or in one such as 'action.jump' or 'axis.steer'",
                                quote(name)));
    }

    /// A misspelt column would lose input in silence. Other columns are the game's own.
    void refuse_misspelling(std::string_view name) const {
        const std::string_view near = nearest(name, input_role_names);
        if (!near.empty() && !has(input_column_named(near))) {
            throw Error("unknown column " + quote(name), suggest(name, input_role_names));
        }
        std::string_view rest = name;
        const std::string_view player = take_until(rest, '.');
        if (is_input_column(rest)) {
            read_player(player);
        }
    }

    void find_frame_column() {
        constexpr auto names =
            std::to_array<std::string_view>({"frame", "frame_number", "frame_index", "step"});
        for (std::size_t column = 0; column < columns_.size(); ++column) {
            if (std::ranges::count(names, plain_column_name(csv_.header()[column])) > 0) {
                frame_column_ = column;
                return;
            }
        }
    }

    /// Without a `tick` column rows are counted, which is only right if the game has logged each of
    /// its frames.
    void check_frame() {
        const std::optional<std::int64_t> frame =
            frame_column_ ? parse_integer(csv_.cells()[*frame_column_]) : std::nullopt;
        if (frame && last_frame_ && *frame - 1 != *last_frame_) {
            throw Error(fmt::format("{0} {1} follows {0} {2}",
                                    printable(csv_.header()[*frame_column_]), *frame, *last_frame_),
                        "each row is one tick; give idle ticks a row too, or remove that column");
        }
        last_frame_ = frame;
    }

    void read_cell(std::size_t index, Input& input) {
        const std::uint32_t player = columns_[index].player;
        if (player == 1) {
            read_own_cell(index, input);
            return;
        }
        Input own = input.player(player);
        read_own_cell(index, own);
        input.set_player(player, std::move(own));
    }

    void read_own_cell(std::size_t index, Input& own) {
        const InputColumn& column = columns_[index];
        std::string_view cell = csv_.cells()[index];
        const std::string_view name = csv_.header()[index];
        const auto pointed = [&] { return csv_.with_decimal_point(cell, scratch_); };
        const auto number = [&] { return cell.empty() ? 0 : read_finite<float>(pointed(), name); };
        switch (column.role) {
            case Role::tick: check_tick(read_count(pointed(), name)); break;
            case Role::keys:
                while (!cell.empty()) {
                    hold_key(take_word(cell), own);
                }
                break;
            case Role::buttons:
                while (!cell.empty()) {
                    own.keys.set(read_button(take_word(cell)));
                }
                break;
            case Role::mouse_dx: own.mouse_dx = number(); break;
            case Role::mouse_dy: own.mouse_dy = number(); break;
            case Role::wheel: own.wheel = number(); break;
            case Role::edits:
                for (; !cell.empty(); cell = trim(cell)) {
                    const std::string_view x = take_word(cell);
                    const Point position = read_point(x, take_word(cell));
                    own.edits.push_back({position, ticktape::read_cell(take_word(cell))});
                }
                break;
            case Role::axis: own.set_axis(column.name, number()); break;
            case Role::action:
                if (read_held(pointed(), name)) {
                    own.set_action(column.name);
                }
                break;
            case Role::ignored: break;
        }
    }

    /// A game may list its actions among the keys, and so need no column for each.
    static void hold_key(std::string_view word, Input& own) {
        if (starts_with_ignoring_case(word, action_prefix)) {
            read_button_control(word).set(own, 1);
        } else {
            own.keys.set(read_key(word));
        }
    }

    void check_tick(std::uint64_t tick) const {
        if (tick == first_tick_ + rows_) {
            return;
        }
        if (rows_ == 0) {
            throw Error(fmt::format("the first tick is {}, not {}", tick, first_tick_),
                        fmt::format("number the rows from 1, or pass --first-frame {}", tick));
        }
        throw Error(fmt::format("tick {} follows tick {}", tick, first_tick_ + rows_ - 1),
                    "ticks must rise by one; give idle ticks a row too");
    }

    /// A file without a final line end may be whole, as many editors save it, or cut inside its
    /// last cell. The sign of a cut is a cell that is only the start of the one above it.
    void check_last_row() {
        const std::string_view cell = csv_.cells().back();
        if (!csv_.file().line_is_unfinished()) {
            last_cell_ = cell;
            return;
        }
        const Role last = columns_.back().role;
        if (cell.empty() && last >= Role::mouse_dx && last != Role::edits) {
            throw Error("the file is cut in mid-row: the last cell and the line end are missing",
                        "write the file again, or complete this row");
        }
        if (last_cell_.starts_with(cell) && last_cell_ != cell) {
            warn_.doubt(Doubt::cut_file, csv_.file().location(),
                        "the row has no line end, and its last cell may be cut short; if it is "
                        "whole, add the line end");
        }
    }

    CsvReader csv_;
    FrameTimes times_;
    std::vector<InputColumn> columns_;
    std::optional<std::size_t> frame_column_;  ///< The game's own count, in a file without ticks.
    std::optional<std::int64_t> last_frame_;
    std::uint64_t first_tick_;
    std::uint64_t rows_ = 0;
    StatedRate rate_;
    std::optional<float> last_dt_;  ///< Of the row before.
    std::string last_cell_;         ///< Of the row before.
    std::string scratch_;
    Warn warn_;
};

}  // namespace

const RecordingFormat input_csv_format = {
    .extension = ".csv",
    .recognises = [](std::string_view line) { return is_csv_header(line, is_input_column); },
    .open = [](InputFile file, const RecordingOptions& options) -> std::unique_ptr<Recording> {
        return std::make_unique<InputCsv>(std::move(file), options);
    },
    .start_writer = start_input_csv,
    .takes_first_frame = true};

}  // namespace ticktape
