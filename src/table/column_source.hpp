// Where a watcher of a run gets the columns that it reads.

#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <vector>

#include <ticktape/error.hpp>
#include <ticktape/table/column.hpp>

namespace ticktape {

class ColumnSource {
public:
    virtual ~ColumnSource() = default;

    /// The columns that one name or glob selects, without the tick. Throws Error if it matches
    /// nothing.
    [[nodiscard]] virtual std::vector<Column> select(std::string_view pattern) const = 0;

    /// Whether the pattern selects a column besides those that need their full name.
    [[nodiscard]] bool has_own(std::string_view pattern) const {
        try {
            return !std::ranges::all_of(select(pattern), &Column::needs_full_name);
        } catch (const Error&) {
            return false;
        }
    }

    /// The seconds so far, in every row.
    [[nodiscard]] virtual Column clock() = 0;

    // The input that led to the present tick. It is valid until the run is asked to go on.

    /// 1 while that key or action is held. Throws Error.
    [[nodiscard]] virtual Column button_input(std::string_view name) = 0;

    /// The input with a name such as `axis.left_x` or `p2.mouse_dx`; otherwise nothing.
    [[nodiscard]] virtual std::optional<Column> analogue_input(std::string_view name) = 0;

    /// Call it before the first tick for each column that will be read, as some take work to keep.
    /// Throws Error if the column cannot be had.
    virtual void will_read(const Column& /*column*/) {}

    /// Columns that have appeared since the last call, as a vector's do when it grows.
    virtual std::vector<Column> new_columns() { return {}; }

    /// Whether a tick has a row for each entity. A column is then empty in rows of other kinds.
    [[nodiscard]] virtual bool has_entities() const { return false; }

    /// Whether a column may have a value in one tick and none in the next, even without entities.
    [[nodiscard]] virtual bool omits_cells() const { return false; }

    /// The rows of the present tick; at least one. Throws Error.
    virtual std::size_t count_rows() { return 1; }

    /// Makes the columns show one of the tick's rows. Returns its entity, until the next call, or
    /// nothing for the row of the whole tick.
    virtual std::string_view show_row(std::size_t /*row*/) { return {}; }

    /// The phase of the row that is shown, if it has one. A source with phases `has_entities`.
    [[nodiscard]] virtual std::string_view phase() const { return {}; }
};

}  // namespace ticktape
