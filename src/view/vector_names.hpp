// Telling from their names which columns are the parts of a vector, and which are a position.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace ticktape {

/// Two columns that are a position on a map.
struct PathColumns {
    std::string name;
    std::size_t x = 0;
    std::size_t y = 0;
    bool from_above = false;  ///< Whether the columns are x and z.
};

/// The positions among `columns`, such as `body.pos.x` with `body.pos.z`, `x` with `y`, or `pos.0`
/// with `pos.1`.
std::vector<PathColumns> find_paths(std::span<const std::string> columns);

/// Whether a vector of that name is where something is.
bool names_a_position(std::string_view stem);

/// `pos.` for `pos.x`, `pos_` for `pos_x` and `pos` for `posX`; nothing unless its last character
/// is one of `parts`, and is set off like that.
std::optional<std::string_view> stem_of(std::string_view column, std::string_view parts);

/// `pos` for the stems `pos.`, `pos_` and `pos`.
std::string without_separator(std::string_view stem);

}  // namespace ticktape
