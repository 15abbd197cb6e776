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

    void read_members(Path object, LogRows::Stretch* element, std::size_t depth);
    void read_elements(Path array, std::size_t depth);
    void read_container(Path path, std::size_t depth);
    std::string_view read_string();
    std::string_view read_escaped_string(char* start);
    std::string_view read_bare_value();
    bool take(char c);
    void skip_blanks();
    void skip_digits();
    [[noreturn]] void fail(std::string_view wanted) const;
    Use use_of(Path path);

    LogRows& rows_;
    const TableOptions& options_;
    std::string text_;  ///< Strings are unescaped in their place. Its last zero stops every loop.
    char* at_ = nullptr;
    std::vector<Use> uses_;  ///< For each path.
};

}  // namespace ticktape
