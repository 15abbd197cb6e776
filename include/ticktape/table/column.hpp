// A column of a trace.

#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include <ticktape/value.hpp>

namespace ticktape {

/// What a column's cells stand for. Whatever judges or draws them goes by this, and not by the
/// name.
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
    bool hidden = true;           ///< Whether it has to be asked for by name.
    /// For a result that builds up: the tick from which it is whole. Expectations wait for that.
    std::uint64_t settled = 0;
    bool needs_scene = false;  ///< Without one, there is no point in expecting anything of it.
    ColumnKind kind = ColumnKind::number;
    /// Only for a column of a file: the cell as it is written there, until the next row.
    std::function<std::string_view()> read_verbatim{};
    bool is_per_entity =
        false;  ///< Whether it has a cell for each entity, and not one for the tick.
    bool names_entity = false;        ///< Whether it says which entity a row is of.
    bool needs_full_name = false;     ///< Whether no glob selects it.
    const float* binary32 = nullptr;  ///< Optional: where the tick's cell always is.
};

}  // namespace ticktape
