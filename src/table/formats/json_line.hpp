// A JSON object in a line of a log.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "table/formats/log_rows.hpp"
#include "table/table_options.hpp"

namespace ticktape {

/// Where the first object in `line` starts, or `npos`. Any text may come before it.
std::size_t find_json_object(std::string_view line);

/// Whether any string in `text` could be the key's name. The text need not be sound JSON.
bool mentions_json_key(std::string_view text, const TableOptions& options);

/// An object in an array is an entity if it has an id, and a phase if it has the phase's member.
/// Its cells are then named without its index, as `units.hp`.
class JsonParser {
public:
    /// Both must outlive the parser.
    JsonParser(LogRows& rows, const TableOptions& options) : rows_(rows), options_(options) {}

    /// Adds the values of the object that `text` starts with, and returns its length. They last
    /// until the next call. Throws Error, without a place.
    std::size_t parse(std::string_view text);

    /// Whether the last object has the key.
    [[nodiscard]] bool has_key();

private:
    using Path = NameTree::Path;

    /// What a name is for.
    enum class Use : std::uint8_t { unknown, value, key, usual_id, given_id, phase };

    /// A name or a value, and where the parser goes on after it.
    struct Text {
        char* start;
        char* end;
        char* next;

        [[nodiscard]] std::string_view text() const { return {start, end}; }
    };

    // These return where the object or the array ends.
    char* read_members(char* at, Path object, LogRows::Stretch* element, std::size_t depth);
    char* read_elements(char* at, Path array, std::size_t depth);
    char* read_container(char* at, Path path, std::size_t depth);

    Text read_scalar(char* start) const;
    Text read_string(char* start) const;
    Text read_escaped_string(char* start) const;
    Text read_word(char* start) const;
    [[noreturn]] void fail(const char* at, std::string_view wanted) const;

    Use use_of(Path path) {
        return path < uses_.size() && uses_[path] != Use::unknown ? uses_[path] : learn_use(path);
    }
    Use learn_use(Path path);

    LogRows& rows_;
    const TableOptions& options_;
    std::string text_;  ///< Strings are unescaped in their place. Zeros at its end stop every loop.
    std::vector<Use> uses_;  ///< For each path.
};

}  // namespace ticktape
