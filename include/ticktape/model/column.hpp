// The columns of a trace.
#pragma once

#include <functional>
#include <span>

#include <ticktape/model/fields.hpp>

namespace ticktape {

struct Column {
    std::string name;
    std::string_view meaning;
    std::function<Value()> read;
    bool hidden = true;  ///< Whether it has to be asked for by name.

    /// For a result that builds up: the tick from which it is whole. Expectations wait for that.
    std::uint64_t settled = 0;

    bool needs_scene = false;  ///< Without one, there is no point in expecting anything of it.

    /// Only for a column of words, which an outside program can have.
    std::function<std::string()> read_text{};
};

/// A column for each number among `leaves`, the counts of a grid, and for a vector `NAME.count`,
/// `NAME.largest` if it has reals, and its first elements. They read from the object that the
/// leaves are of.
std::vector<Column> columns_of(std::span<const Leaf> leaves);

/// Those that are not hidden.
std::vector<Column> default_columns(std::vector<Column> columns);

}  // namespace ticktape
