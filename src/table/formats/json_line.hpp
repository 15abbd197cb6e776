// One line of JSON as rows: one for its own object, and one for each entity in it.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/formats/json_paths.hpp"
#include "table/table_format.hpp"

namespace ticktape {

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
        std::uint32_t end;  ///< Of its scalars, which follow those of the one before.
    };

    std::string other_id_;
    JsonPaths paths_;
    std::string text_;           ///< The library unescapes the strings in it.
    std::vector<Scalar> loose_;  ///< Those that are in no entity, so far.
    std::vector<Scalar> owned_;  ///< Those of `entities_`.
    std::vector<Entity> entities_;
    std::vector<FileCell> cells_;
};

/// The scalar that is the member `is_key` knows in the object `line`. It reads no further than it
/// must, so the line may be unsound. Empty if there is none.
std::string_view find_json_key(std::string_view line, const TableOptions& options,
                               std::string& scratch);

}  // namespace ticktape
