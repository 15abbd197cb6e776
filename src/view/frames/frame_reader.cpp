#include "view/frames/frame_reader.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "view/frames/cell_list.hpp"
#include "view/frames/frame_difference.hpp"
#include "view/row_time.hpp"

namespace ticktape {
namespace {

/// Frames before and after a mark that get their grid, however many others are dropped.
constexpr double grids_around_mark = 256;

/// Whole numbers from here on do not all have a binary64 of their own.
constexpr double first_inexact_integer = 9007199254740992.0;

/// One of the tables, at the first row that no frame has taken yet.
struct FrameSide {
    const PlayedTable& played;
    std::vector<std::pair<std::size_t, std::size_t>> columns{};  ///< The table's, and the frames'.
    std::optional<double> key{};                                 ///< Nothing at the end.
    std::shared_ptr<const std::string> wires{};                  ///< Of its last grid.
};

class FrameReader {
public:
    FrameReader(std::span<const PlayedTable> tables, const FrameOptions& options)
        : options_(options) {
        result_.marks = options.marks;
        result_.key_name = tables.front().table->columns()[tables.front().key_column].name;
        sides_.reserve(tables.size());
        for (const PlayedTable& played : tables) {
            result_.labels.push_back(played.label);
            FrameSide& side = sides_.emplace_back(FrameSide{played});
            advance(side);
            choose_columns(side);
        }
    }

    ThinnedFrames read() {
        std::size_t bytes = 0;
        for (std::uint64_t number = 0; const std::optional<double> key = next_key(); ++number) {
            bytes += bytes_of(result_.frames.emplace_back(read_frame(number, *key)));
            if (bytes > options_.most_bytes) {
                result_.thinner.thin(result_, options_.most_bytes / 2);
                bytes = bytes_of(result_);
            }
        }
        if (result_.frames.empty()) {
            throw no_rows(*sides_.front().played.table);
        }
        if (has_more_entities_) {
            result_.notes.push_back(
                fmt::format("At most {} entities are shown at a time.", options_.most_entities));
        }
        if (has_more_columns_) {
            result_.notes.push_back(
                fmt::format("Columns past the first {} are left out.", limits::played_columns));
        }
        if (options_.marks_difference && sides_.size() > 1 && !has_differed_) {
            result_.notes.emplace_back(
                "The runs agree in the ticks, entities and columns that are here for both. "
                "`ticktape diff` compares them whole.");
        }
        return std::move(result_);
    }

private:
    void advance(FrameSide& side) const {
        Table& table = *side.played.table;
        side.key.reset();
        while (!side.key && table.next_row()) {
            const double key = time_of_row(table, side.played.key_column);
            if (key > options_.last_key) {
                return;
            }
            if (key >= options_.first_key) {
                side.key = key;
            }
        }
    }

    void choose_columns(FrameSide& side) {
        const ColumnSet& columns = side.played.table->columns();
        for (std::size_t i = 0; i < columns.size(); ++i) {
            std::string name = columns[i].name;
            for (const Rename& rename : side.played.renames) {
                if (equal_ignoring_case(rename.to, columns[i].name)) {
                    name = rename.from;
                }
            }
            if (i == side.played.key_column || columns[i].names_entity || !is_wanted(name)) {
                continue;
            }
            FrameColumn* known = find_named(result_.columns, name);
            if (known == nullptr && !has_room_for(name)) {
                has_more_columns_ = true;
                continue;
            }
            if (known == nullptr) {
                known = &result_.columns.emplace_back(FrameColumn{name, columns[i].kind});
            }
            known->is_in[sides_.size() - 1] = true;
            side.columns.emplace_back(i, static_cast<std::size_t>(known - result_.columns.data()));
        }
    }

    [[nodiscard]] bool is_wanted(std::string_view name) const {
        return options_.columns.empty() ||
               std::ranges::any_of(options_.columns, [&](const std::string& pattern) {
                   return selects(pattern, name);
               });
    }

    [[nodiscard]] bool has_room_for(const std::string& name) const {
        const auto is_about_it = [&](const FrameMark& mark) {
            return std::ranges::count(mark.columns, name) > 0;
        };
        return result_.columns.size() < limits::played_columns ||
               std::ranges::any_of(options_.marks, is_about_it);
    }

    [[nodiscard]] std::optional<double> next_key() const {
        std::optional<double> least;
        for (const FrameSide& side : sides_) {
            if (side.key && (!least || *side.key < *least)) {
                least = side.key;
            }
        }
        return least;
    }

    Frame read_frame(std::uint64_t number, double key) {
        Frame frame{number, key};
        std::set<std::string, std::less<>> present;
        for (std::size_t index = 0; index < sides_.size(); ++index) {
            FrameSide& side = sides_[index];
            if (side.key != key) {
                continue;
            }
            if (frame.rows.empty()) {
                frame.seconds = seconds_ = std::max(seconds_, side.played.seconds(key));
            }
            frame.inputs[index] = side.played.input ? side.played.input(key) : "";
            if (side.played.cells && wants_grid(frame)) {
                frame.grids[index] = read_grid(side);
            }
            for (; side.key == key; advance(side)) {
                if (admits(side.played.table->entity(), present)) {
                    frame.rows.push_back(read_row(side, index));
                }
            }
        }
        entities_ = std::move(present);
        put_in_order(frame.rows);
        compare_sides(frame);
        note_early_end(frame);
        return frame;
    }

    /// An entity that was shown in the last frame keeps its place.
    bool admits(std::string_view entity, std::set<std::string, std::less<>>& present) {
        if (entity.empty()) {
            return true;
        }
        const bool is_known = entities_.contains(entity) ||
                              std::ranges::count(options_.marks, entity, &FrameMark::entity) > 0;
        if (!is_known && entities_.size() >= options_.most_entities) {
            has_more_entities_ = true;
            return false;
        }
        entities_.emplace(entity);
        present.emplace(entity);
        return true;
    }

    /// Of rows that are repeated, the last stays.
    static void put_in_order(std::vector<FrameRow>& rows) {
        if (std::ranges::adjacent_find(rows, std::not_fn(&FrameRow::comes_before)) == rows.end()) {
            return;
        }
        std::ranges::reverse(rows);
        std::ranges::stable_sort(rows, &FrameRow::comes_before);
        rows.erase(std::unique(rows.begin(), rows.end(), std::not_fn(&FrameRow::comes_before)),
                   rows.end());
    }

    FrameRow read_row(const FrameSide& side, std::size_t index) {
        Table& table = *side.played.table;
        FrameRow row{index, std::string(table.entity()),
                     std::vector(result_.columns.size(), no_number)};
        for (const auto& [from, to] : side.columns) {
            const Reading cell = table.reading(from);
            FrameColumn& column = result_.columns[to];
            const bool is_word = column.kind == ColumnKind::text || is_digest(cell, column.kind);
            const bool is_number = cell.finite() && !is_word;
            if (is_number) {
                row.cells[to] = cell.value;
                column.is_binary32 = column.is_binary32 && is_faithful<float>(cell);
            } else if (equal_ignoring_case(cell.text, "true") ||
                       equal_ignoring_case(cell.text, "false")) {
                row.cells[to] = to_lower(cell.text.front()) == 't' ? 1 : 0;
            }
            const bool is_inexact =
                cell.kind == CellKind::integer && std::abs(cell.value) >= first_inexact_integer;
            if (!cell.text.empty() && (!is_number || is_inexact)) {
                row.words.emplace_back(to, cell.text.substr(0, limits::played_word_bytes));
            }
        }
        return row;
    }

    /// Reading a grid costs far more than stepping it, so it is not done for a frame that will go.
    [[nodiscard]] bool wants_grid(const Frame& frame) const {
        const auto is_near = [&](const FrameMark& mark) {
            return std::abs(mark.key - frame.key) <= grids_around_mark;
        };
        return result_.thinner.is_regular(frame.number) ||
               std::ranges::any_of(result_.marks, is_near);
    }

    static std::unique_ptr<FrameGrid> read_grid(FrameSide& side) {
        CellList wires;
        CellList heads;
        CellList tails;
        side.played.cells([&](Point position, Cell cell) {
            wires.add(position);
            if (cell != Cell::conductor) {
                (cell == Cell::head ? heads : tails).add(position);
            }
        });
        if (std::string now = wires.take(); !side.wires || *side.wires != now) {
            side.wires = std::make_shared<std::string>(std::move(now));
        }
        return std::make_unique<FrameGrid>(FrameGrid{side.wires, heads.take(), tails.take()});
    }

    void compare_sides(Frame& frame) {
        const std::optional<FrameDifference> difference =
            largest_difference(frame, result_.columns);
        if (!difference) {
            return;
        }
        frame.error = difference->error;
        if (options_.marks_difference && !std::exchange(has_differed_, true)) {
            const std::string entity =
                difference->entity.empty() ? "" : ", entity " + difference->entity;
            result_.marks.push_back(
                {frame.key,
                 fmt::format("First difference: {} {}{}", result_.key_name, frame.key, entity),
                 difference->entity,
                 {difference->column}});
        }
    }

    void note_early_end(const Frame& frame) {
        const auto ended = std::ranges::find(
            sides_, false, [](const FrameSide& side) { return side.key.has_value(); });
        const bool both_went_by_ticks = result_.key_name != time_column_name;
        if (options_.marks_difference && both_went_by_ticks && ended != sides_.end() &&
            next_key() && !std::exchange(has_differed_, true)) {
            result_.marks.push_back({frame.key, fmt::format("{} ends at {} {}", ended->played.label,
                                                            result_.key_name, frame.key)});
        }
    }

    const FrameOptions& options_;
    std::vector<FrameSide> sides_;
    ThinnedFrames result_;
    std::set<std::string, std::less<>> entities_;  ///< Those that have a place.
    double seconds_ = std::numeric_limits<double>::lowest();
    bool has_more_entities_ = false;
    bool has_more_columns_ = false;
    bool has_differed_ = false;
};

}  // namespace

ThinnedFrames read_frames(std::span<const PlayedTable> tables, const FrameOptions& options) {
    return FrameReader(tables, options).read();
}

}  // namespace ticktape
