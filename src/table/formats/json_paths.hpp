// The places that values have in the lines of a JSON log, such as `units`, `pos`, `x`.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "table/formats/growing_header.hpp"

namespace ticktape {

/// A tree whose nodes are numbered. The functions that add to it throw Error past the limit.
class JsonPaths {
public:
    using Path = std::uint32_t;

    /// That of a line's own object. It is no member of anything, so it also stands for none.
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

}  // namespace ticktape
