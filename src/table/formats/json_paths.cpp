#include "table/formats/json_paths.hpp"

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/limits.hpp"

namespace ticktape {
namespace {

/// Objects and arrays have paths too, and no column.
constexpr std::size_t most_json_paths = 4 * limits::csv_columns;

Error too_many_names() {
    return {fmt::format("the names are past the limit of {} columns, or {} MiB",
                        limits::csv_columns, limits::line_bytes / limits::mebibyte),
            "log things that come and go as an array of objects, each with an id"};
}

}  // namespace

JsonPaths::Path JsonPaths::element(Path array, std::uint32_t index) {
    while (nodes_[array].elements.size() <= index) {
        const Path added = child(array, std::to_string(nodes_[array].elements.size()));
        nodes_[array].elements.push_back(added);
    }
    return nodes_[array].elements[index];
}

JsonPaths::Path JsonPaths::moved(Path path, Path from, Path to) {
    if (path == from) {
        return to;
    }
    const Path parent = moved(nodes_[path].parent, from, to);
    return child(parent, nodes_[path].name);
}

JsonPaths::Path JsonPaths::learn(Path object, Path previous, std::string_view name) {
    const Path found = child(object, name);
    (previous == root ? nodes_[object].first : nodes_[previous].next) = found;
    return found;
}

JsonPaths::Path JsonPaths::child(Path parent, std::string_view name) {
    const auto [entry, is_new] =
        children_.try_emplace({parent, std::string(name)}, static_cast<Path>(nodes_.size()));
    if (is_new) {
        name_bytes_ += name.size();
        if (nodes_.size() == most_json_paths || name_bytes_ > limits::line_bytes) {
            throw too_many_names();
        }
        nodes_.push_back({entry->first.second, parent});
    }
    return entry->second;
}

std::uint32_t JsonPaths::add_column(Path path) {
    std::string name = nodes_[path].name;
    for (Path outer = nodes_[path].parent; outer != root; outer = nodes_[outer].parent) {
        name.insert(0, nodes_[outer].name + '.');
    }
    name_bytes_ += name.size();
    if (name_bytes_ > limits::line_bytes) {
        throw too_many_names();
    }
    return nodes_[path].column = header_.column_of(name);
}

}  // namespace ticktape
