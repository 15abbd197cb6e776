#include "view/vector_names.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace ticktape {
namespace {

constexpr std::size_t most_paths = 4;

}  // namespace

std::vector<PathColumns> find_paths(std::span<const std::string> columns) {
    const auto index_of = [&](std::string_view stem, char part) {
        const std::string name = std::string(stem) + part;
        const auto is_it = [&](const std::string& column) {
            return equal_ignoring_case(column, name);
        };
        return static_cast<std::size_t>(std::ranges::find_if(columns, is_it) - columns.begin());
    };
    std::vector<PathColumns> paths;
    for (std::size_t x = 0; x < columns.size() && paths.size() < most_paths; ++x) {
        const std::optional<std::string_view> stem = stem_of(columns[x], "x0");
        const bool is_numbered = columns[x].ends_with('0');
        if (!stem || !names_a_position(*stem) || (is_numbered && !stem->ends_with('.'))) {
            continue;
        }
        const std::string_view parts = is_numbered ? "012" : "xyz";
        const std::size_t z = index_of(*stem, parts[2]);
        const std::size_t y = z < columns.size() ? z : index_of(*stem, parts[1]);
        if (y < columns.size() && (paths.empty() || paths.front().from_above == (y == z))) {
            paths.push_back({stem->empty() ? "position" : without_separator(*stem), x, y, y == z});
        }
    }
    return paths;
}

bool names_a_position(std::string_view stem) {
    const std::string name = to_lower(without_separator(stem));
    constexpr std::array endings = {"pos",     "position", "location", "origin",  "eye",
                                    "player",  "camera",   "cam",      "body",    "bodies",
                                    "players", "units",    "entities", "objects", "actors"};
    return name.empty() || name == "p" ||
           std::any_of(endings.begin(), endings.end(),
                       [&](const char* end) { return name.ends_with(end); });
}

std::optional<std::string_view> stem_of(std::string_view column, std::string_view parts) {
    if (column.empty() || parts.find(to_lower(column.back())) == std::string_view::npos) {
        return std::nullopt;
    }
    const std::string_view stem = column.substr(0, column.size() - 1);
    const bool set_off = stem.empty() || stem.ends_with('.') || stem.ends_with('_') ||
                         stem.ends_with(' ') || column.back() != to_lower(column.back()) ||
                         to_lower(stem).ends_with("pos");
    return set_off ? std::optional(stem) : std::nullopt;
}

std::string without_separator(std::string_view stem) {
    return std::string(stem.substr(0, stem.find_last_not_of("._ ") + 1));
}

}  // namespace ticktape
