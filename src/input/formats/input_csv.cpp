// Per-tick CSV: one row for each tick, with columns found by name.

#include "input/formats/input_csv.hpp"

#include <algorithm>

#include <fmt/format.h>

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

Role role_of(std::string_view column) {
    if (starts_with_ignoring_case(column, axis_prefix) && column.size() > axis_prefix.size()) {
        return Role::axis;
    }
    std::string name = to_lower(column);
    std::replace_if(
        name.begin(), name.end(), [](char c) { return c == ' ' || c == '-'; }, '_');
    const auto* const found = std::find(role_names.begin(), role_names.end(), name);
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
            const auto rate = blame({csv_.file().location().source, i + 1},
                                    [&] { return read_rate_comment(preamble[i]); });
            if (rate) {
                rate_ = rate;
            }
        }
        blame(csv_.file().location(), [this] { read_header(); });
    }

    std::uint64_t next(Input& input) override {
        if (!csv_.next_row()) {
            if (rows_ == 0) {
                throw Error(csv_.file().whole(), "the recording has no rows",
                            "write one for each tick");
            }
            return 0;
        }
        input.clear();
        blame(csv_.file().location(), [&] {
            for (std::size_t column = 0; column < roles_.size(); ++column) {
                read_cell(column, input);
            }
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
        }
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
    ".csv", [](std::string_view line) { return CsvReader::is_header(line, is_input_column); },
    [](InputFile file, const RecordingOptions& options) -> std::unique_ptr<Recording> {
        return std::make_unique<InputCsv>(std::move(file), options);
    },
    start_input_csv};

}  // namespace ticktape
