// Writing TOML. toml++ would sort the keys and respell the numbers.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace ticktape {

/// Tables in the order of their first entries. A key that is set again moves to the end.
class TomlDocument {
public:
    /// A table's name, which is empty for the top, and for one of a list of tables also its number.
    struct Place {
        std::string table;
        std::string number{};

        auto operator<=>(const Place&) const = default;
    };

    /// `value` is in TOML already.
    void set(const Place& place, std::string_view key, std::string value);
    void erase(const Place& place, std::string_view key);

    [[nodiscard]] std::string text() const;

private:
    struct Section {
        Place place;
        std::vector<std::string> lines;            ///< The line of an erased key is empty.
        std::map<std::string, std::size_t> index;  ///< Into the lines, by the key in lower case.
    };

    Section& section_at(const Place& place);

    std::vector<Section> sections_{Section{}};
    std::map<Place, std::size_t> places_{{Place{}, 0}};  ///< Indexes into the sections.
};

/// Throws Error if `text` is not UTF-8.
std::string toml_string(std::string_view text);

/// A bare number or flag, or a list of those, if TOML gives back the very same text. Otherwise a
/// string.
std::string toml_value(std::string_view text);

}  // namespace ticktape
