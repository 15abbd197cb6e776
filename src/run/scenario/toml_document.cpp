#include "run/scenario/toml_document.hpp"

#include <algorithm>
#include <cstdint>
#include <optional>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8.h>

#include <ticktape/error.hpp>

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
    Section& section = section_at(place);
    section.index[to_lower(key)] = section.lines.size();
    section.lines.push_back(fmt::format("{} = {}\n", toml_key(key), value));
}

void TomlDocument::erase(const Place& place, std::string_view key) {
    Section& section = section_at(place);
    if (const auto entry = section.index.extract(to_lower(key))) {
        section.lines[entry.mapped()].clear();
    }
}

std::string TomlDocument::text() const {
    std::string text;
    for (const auto& [place, lines, index] : sections_) {
        if (!place.number.empty()) {
            text += fmt::format("\n[[{}]]\n", place.table);
        } else if (!place.table.empty()) {
            text += fmt::format("\n[{}]\n", place.table);
        }
        for (const std::string& line : lines) {
            text += line;
        }
    }
    return text;
}

TomlDocument::Section& TomlDocument::section_at(const Place& place) {
    const auto [entry, is_new] = places_.try_emplace(place, sections_.size());
    if (is_new) {
        sections_.push_back({place, {}, {}});
    }
    return sections_[entry->second];
}

std::string toml_string(std::string_view text) {
    if (!utf8::is_valid(text)) {
        throw Error(fmt::format("a replay cannot hold {}, which is not UTF-8", quote(text)),
                    "rename it");
    }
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
