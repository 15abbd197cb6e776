// One line of JSON as rows: one for its own object, and one for each entity in it.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "table/formats/row_reader.hpp"

namespace ticktape {

/// The places that values have in the lines of a log, such as `units`, `pos`, `x`, as a tree whose
/// nodes are numbered. The functions that add to it throw Error past the limit.
class JsonPaths {
public:
    using Path = std::uint32_t;

    /// The path of a line's own object. It is no member of anything, so it also stands for none.
    static constexpr Path root = 0;

    /// The member `name` of `object`. `previous` is the member before it, or `root`. Since lines
    /// are alike, that nearly always tells which comes next.
    Path member(Path object, Path previous, std::string_view name) {
        const Path guess = previous == root ? nodes_[object].first : nodes_[previous].next;
        return guess != root && nodes_[guess].name == name ? guess : learn(object, previous, name);
    }

    Path element(Path array, std::uint32_t index);

    /// `path`, which is `from` or under it, in the same place under `to`.
    Path moved(Path path, Path from, Path to);

    [[nodiscard]] std::string_view name(Path path) const { return nodes_[path].name; }

    /// The column for the values at `path`. Its name is the path, joined by dots.
    std::uint32_t column(Path path) {
        return nodes_[path].column != no_column ? nodes_[path].column : add_column(path);
    }

    [[nodiscard]] const std::vector<std::string>& header() const { return header_.names(); }

private:
    static constexpr std::uint32_t no_column = UINT32_MAX;

    struct Node {
        std::string name;
        Path parent = root;
        Path first = root;  ///< The member that came first in it, the last time.
        Path next = root;   ///< The member that followed it, the last time.
        std::uint32_t column = no_column;
        std::vector<Path> elements{};
    };

    Path learn(Path object, Path previous, std::string_view name);
    Path child(Path parent, std::string_view name);
    std::uint32_t add_column(Path path);

    std::vector<Node> nodes_{1};
    std::map<std::pair<Path, std::string>, Path> children_;
    std::size_t name_bytes_ = 0;
    GrowingHeader header_;
};

/// An object in an array is an entity if it has an id. Its cells are then named without its index,
/// as `units.hp`. An entity within another has both ids, as `7/2`.
class JsonLine {
public:
    /// `id` names entities, and so does `other_id` unless it is empty.
    explicit JsonLine(std::string other_id) : other_id_(std::move(other_id)) {}

    /// `line` starts with `{`. Throws Error, without a place.
    void parse(std::string_view line);

    [[nodiscard]] const std::vector<std::string>& header() const { return paths_.header(); }
    [[nodiscard]] std::size_t row_count() const { return entities_.size() + 1; }

    /// Row 0 is the line's own. Valid until the next call. Throws Error, without a place.
    FileRow row(std::size_t index);

private:
    class Events;
    using Path = JsonPaths::Path;

    struct Scalar {
        Path path;
        std::uint32_t size;
        const char* text;
    };

    struct Entity {
        std::string id;
        std::uint32_t end;  ///< Where its scalars end. They follow those of the entity before.
    };

    std::string other_id_;
    JsonPaths paths_;
    std::string text_;           ///< The library unescapes the strings in it.
    std::vector<Scalar> loose_;  ///< The scalars that are in no entity, so far.
    std::vector<Scalar> owned_;  ///< The scalars of `entities_`.
    std::vector<Entity> entities_;
    std::vector<FileCell> cells_;
};

}  // namespace ticktape
