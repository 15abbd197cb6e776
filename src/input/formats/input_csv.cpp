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
#include "base/parse.hpp"
#include "base/text.hpp"
#include "input/recording.hpp"
#include "input/terms.hpp"

namespace ticktape {
namespace {

enum class Role : std::uint8_t {
    tick,
    keys,
    buttons,
    mouse_dx,
    mouse_dy,
    wheel,
    edits,
    axis,
    ignored
};

constexpr std::array<std::string_view, 7> role_names = {"tick",     "keys",  "buttons", "mouse_dx",
                                                        "mouse_dy", "wheel", "edits"};
constexpr std::string_view axis_prefix = "axis.";

std::string plain_name(std::string_view column) {
    std::string name = to_lower(column);
    std::ranges::replace_if(
        name, [](char c) { return c == ' ' || c == '-'; }, '_');
    return name;
}

Role role_of(std::string_view column) {
    if (starts_with_ignoring_case(column, axis_prefix) && column.size() > axis_prefix.size()) {
        return Role::axis;
    }
    const auto* const found = std::ranges::find(role_names, plain_name(column));
    return found == role_names.end() ? Role::ignored
                                     : static_cast<Role>(found - role_names.begin());
}

class InputCsv final : public Recording {
public:
    InputCsv(InputFile file, const RecordingOptions& options)
        : csv_(std::move(file), is_input_column, "tick"),
          first_tick_(options.first_frame.value_or(1)),
          warn_(options.warn) {
        const std::vector<std::string>& preamble = csv_.preamble();
        for (std::size_t i = 0; i < preamble.size(); ++i) {
            read_comment(preamble[i], {csv_.file().location().source, i + 1});
        }
        blame(csv_.file().location(), [this] { read_header(); });
        csv_.watch_comments(
            [this](std::string_view line) { read_comment(line, csv_.file().location()); });
        // The rate may stand below the header, and has to be known now.
        if (!csv_.next_row()) {
            throw Error(csv_.file().whole(), "the recording has no rows",
                        "write one for each tick");
        }
    }

    std::uint64_t next(Input& input) override {
        if (rows_ > 0 && !csv_.next_row()) {
            return 0;
        }
        input.clear();
        blame(csv_.file().location(), [&] {
            for (std::size_t column = 0; column < roles_.size(); ++column) {
                read_cell(column, input);
            }
            check_frame();
            check_last_row();
        });
        ++rows_;
        return 1;
    }

    [[nodiscard]] std::optional<double> rate() const override { return rate_; }

private:
    [[nodiscard]] bool has(Role role) const {
        return std::find(roles_.begin(), roles_.end(), role) != roles_.end();
    }

    void read_comment(std::string_view line, const Location& where) {
        const std::optional<double> rate = blame(where, [line] { return read_rate_comment(line); });
        if (!rate && mentions_rate(line)) {
            warn_(where,
                  "this is not read as the rate of ticks; for that, write `# rate=30` on a line of "
                  "its own");
        }
        if (rate && rows_ == 0) {
            rate_ = rate;
        } else if (rate && *rate != rate_.value_or(usual_rate)) {
            throw Error(where, "the rate changes in the middle of the recording",
                        "state one rate, above the first row");
        }
    }

    void read_header() {
        for (const std::string& name : csv_.header()) {
            const Role role = role_of(name);
            if (role < Role::axis && has(role)) {
                throw Error("there are two columns for " + quote(name), "remove one");
            }
            roles_.push_back(role);
        }
        std::vector<std::string_view> ignored;
        for (const std::string& name : csv_.header()) {
            if (is_input_column(name)) {
                continue;
            }
            // A misspelt column would lose input in silence. Other columns are the game's own.
            if (const auto near = nearest(name, role_names); !near.empty() && !has(role_of(near))) {
                throw Error("unknown column " + quote(name), suggest(name, role_names));
            }
            ignored.push_back(name);
        }
        if (!ignored.empty() && ignored.size() + (has(Role::tick) ? 1 : 0) == roles_.size()) {
            throw Error("no column holds input",
                        "give a recording with keys, buttons, mouse_dx, mouse_dy, wheel or "
                        "axis.NAME columns, not a trace");
        }
        for (const std::string_view name : ignored) {
            warn_(csv_.file().location(), fmt::format("ignoring column {}", quote(name)));
        }
        if (!has(Role::tick)) {
            csv_.keep_empty_rows();
            find_frame_column();
        }
    }

    void find_frame_column() {
        constexpr auto names =
            std::to_array<std::string_view>({"frame", "frame_number", "frame_index", "step"});
        for (std::size_t column = 0; column < roles_.size(); ++column) {
            if (std::ranges::count(names, plain_name(csv_.header()[column])) > 0) {
                frame_column_ = column;
                return;
            }
        }
    }

    /// Rows are then counted, which is only right if the game has logged each of its frames.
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

    void read_cell(std::size_t column, Input& input) {
        std::string_view cell = csv_.cells()[column];
        const std::string_view name = csv_.header()[column];
        const auto number = [&] {
            return cell.empty() ? 0
                                : read_finite<float>(csv_.with_decimal_point(cell, scratch_), name);
        };
        switch (roles_[column]) {
            case Role::tick:
                check_tick(read_count(csv_.with_decimal_point(cell, scratch_), name));
                break;
            case Role::keys:
            case Role::buttons:
                while (!cell.empty()) {
                    const std::string_view word = take_word(cell);
                    input.keys.set(roles_[column] == Role::keys ? read_key(word)
                                                                : read_button(word));
                }
                break;
            case Role::mouse_dx: input.mouse_dx = number(); break;
            case Role::mouse_dy: input.mouse_dy = number(); break;
            case Role::wheel: input.wheel = number(); break;
            case Role::edits:
                for (; !cell.empty(); cell = trim(cell)) {
                    const std::string_view x = take_word(cell);
                    const Point position = read_point(x, take_word(cell));
                    input.edits.push_back({position, ticktape::read_cell(take_word(cell))});
                }
                break;
            case Role::axis: input.set_axis(name.substr(axis_prefix.size()), number()); break;
            case Role::ignored: break;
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

    /// A file without a final line end may be whole, or cut inside its last cell.
    void check_last_row() const {
        if (!csv_.file().line_is_unfinished()) {
            return;
        }
        if (csv_.cells().back().empty() && roles_.back() >= Role::mouse_dx &&
            roles_.back() != Role::edits) {
            throw Error("the file is cut in mid-row: the last cell and the line end are missing",
                        "write the file again, or complete this row");
        }
        warn_(csv_.file().location(), "no line end; if the file was cut, this row may be short");
    }

    CsvReader csv_;
    std::vector<Role> roles_;
    std::optional<std::size_t> frame_column_;  ///< The game's own count, in a file without ticks.
    std::optional<std::int64_t> last_frame_;
    std::uint64_t first_tick_;
    std::uint64_t rows_ = 0;
    std::optional<double> rate_;
    std::string scratch_;
    Warn warn_;
};

}  // namespace

bool is_input_column(std::string_view name) {
    return role_of(name) != Role::ignored;
}

const RecordingFormat input_csv_format = {
    .extension = ".csv",
    .recognises = [](std::string_view line) { return CsvReader::is_header(line, is_input_column); },
    .open = [](InputFile file, const RecordingOptions& options) -> std::unique_ptr<Recording> {
        return std::make_unique<InputCsv>(std::move(file), options);
    },
    .start_writer = start_input_csv,
    .takes_first_frame = true};

}  // namespace ticktape
