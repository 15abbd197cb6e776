#include "run/scenario/toml_document.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

std::string toml_key(std::string_view name) {
    const bool is_bare =
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
    return is_bare ? std::string(name) : toml_string(name);
}

bool is_bare_value(std::string_view text) {
    if (text == "true" || text == "false") {
        return true;
    }
    if (const std::optional<std::int64_t> whole = parse_integer(text);
        whole && spelled(*whole) == text) {
        return true;
    }
    const std::optional<double> real = parse_finite<double>(text);
    return real && spelled(*real) == text && text.find_first_of(".e") != std::string_view::npos;
}

}  // namespace

void TomlDocument::set(const Place& place, std::string_view key, std::string value) {
    erase(place, key);
    section_at(place).entries.emplace_back(key, std::move(value));
}

void TomlDocument::erase(const Place& place, std::string_view key) {
    std::erase_if(section_at(place).entries,
                  [&](const Entry& entry) { return equal_ignoring_case(entry.first, key); });
}

std::string TomlDocument::text() const {
    std::string text;
    for (const auto& [place, entries] : sections_) {
        if (!place.number.empty()) {
            text += fmt::format("\n[[{}]]\n", place.table);
        } else if (!place.table.empty()) {
            text += fmt::format("\n[{}]\n", place.table);
        }
        for (const auto& [key, value] : entries) {
            text += fmt::format("{} = {}\n", toml_key(key), value);
        }
    }
    return text;
}

TomlDocument::Section& TomlDocument::section_at(const Place& place) {
    // As a rule it is the last one.
    const auto found =
        std::find_if(sections_.rbegin(), sections_.rend(), [&](const Section& section) {
            return section.place.table == place.table && section.place.number == place.number;
        });
    return found != sections_.rend() ? *found : sections_.emplace_back(Section{place, {}});
}

std::string toml_string(std::string_view text) {
    constexpr std::uint8_t delete_code = 0x7f;
    const bool many_lines = text.find('\n') != std::string_view::npos;
    std::string quoted = many_lines ? "\"\"\"\n" : "\"";
    for (const char c : text) {
        const auto byte = static_cast<std::uint8_t>(c);
        if (c == '"' || c == '\\') {
            quoted += {'\\', c};
        } else if ((byte < ' ' && c != '\n') || byte == delete_code) {
            quoted += fmt::format("\\u{:04x}", byte);
        } else {
            quoted += c;
        }
    }
    return quoted.append(many_lines ? 3 : 1, '"');
}

std::string toml_value(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ',');
    if (!std::ranges::all_of(parts, is_bare_value)) {
        return toml_string(text);
    }
    return parts.size() == 1 ? std::string(parts[0]) : fmt::format("[{}]", fmt::join(parts, ", "));
}

}  // namespace ticktape
