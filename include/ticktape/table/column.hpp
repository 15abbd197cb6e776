// A column of a trace.

#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include <ticktape/value.hpp>

namespace ticktape {

/// What a column's cells stand for. It decides how they are compared and drawn.
enum class ColumnKind : std::uint8_t {
    number,
    flag,       ///< 1 or 0.
    text,       ///< Words or bit strings, which can only be equal or not.
    digest,     ///< A hash, which is near to no other.
    cell,       ///< The state of a grid's cell, numbered as `Cell` is.
    pulse,      ///< 1 in the ticks in which something is fed in.
    invariant,  ///< A flag that should always be 1.
};

struct Column {
    std::string name;
    std::string_view meaning;
    std::function<Value()> read;  ///< The cell in the present row.
    bool hidden = true;           ///< Whether the column has to be asked for by name.

    ColumnKind kind = ColumnKind::number;
    bool is_per_entity = false;    ///< A cell for each entity, and not one for the whole tick.
    bool names_entity = false;     ///< Whether its cell says which entity a row is of.
    bool needs_full_name = false;  ///< Whether no glob selects the column.
    bool has_strings = false;      ///< Whether a file quotes its cells, so that "007" is not 7.
    bool needs_scene = false;      ///< Whether its cells cannot change without a scene.

    /// For a result that builds up: the first tick in which it is whole. Expectations start there.
    std::uint64_t settled = 0;

    /// Only for a column of a file: the cell as it is written there, valid until the next row.
    std::function<std::string_view()> read_verbatim{};
};

}  // namespace ticktape
