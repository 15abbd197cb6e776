#include "run/scenario/replay_writer.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <utf8.h>

#include <ticktape/error.hpp>

#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

// Writing TOML. toml++ would sort the keys and respell the numbers.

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

/// A bare number or flag, or a list of those, if TOML gives back the very same text. Otherwise a
/// string.
std::string toml_value(std::string_view text) {
    const std::vector<std::string_view> parts = split(text, ',');
    if (!std::ranges::all_of(parts, is_bare_value)) {
        return toml_string(text);
    }
    return parts.size() == 1 ? std::string(parts[0]) : fmt::format("[{}]", fmt::join(parts, ", "));
}

namespace fs = std::filesystem;

bool belongs_in_replay(const ScenarioOption& option, const Scenario& scenario) {
    // The tape replaces the recording, and a choice of rows would hide the few that are left.
    if (option.replay_key.empty() || option.group == OptionGroup::recording ||
        option.group == OptionGroup::rows) {
        return false;
    }
    if (option.group == OptionGroup::length) {
        return scenario.circuit.sets_length();
    }
    if (option.group == OptionGroup::scene) {
        return !scenario.scene.file().is_pipe();
    }
    // A flag may have put a file in place of a quoted pattern.
    return option.type != ValueType::quoted_text || scenario.circuit.pattern.is_quoted();
}

void write_table_entry(TomlDocument& document, const OptionValue& value) {
    const ScenarioOption& option = *value.option;
    auto [name, text] = read_pair(value.text, '=', option.value_name);
    TomlDocument::Place place{std::string(option.replay_key)};
    if (option.type == ValueType::table_list) {
        place.number = take_until(name, '.');
    }
    if (option.replaces != nullptr) {
        document.erase(place, option.replaces(name));
    }
    document.set(place, name, toml_value(text));
}

std::string plain_value(const OptionValue& value, const fs::path& folder) {
    if (value.option->type == ValueType::input_file) {
        const fs::path file = fs::weakly_canonical(fs::absolute(value.path()));
        return toml_string(fs::proximate(file, folder).generic_string());
    }
    const bool is_bare =
        value.option->type == ValueType::count || value.option->type == ValueType::flag;
    return is_bare ? toml_value(value.text) : toml_string(value.text);
}

void write_value(TomlDocument& document, const OptionValue& value, const fs::path& folder) {
    if (value.option->is_table()) {
        write_table_entry(document, value);
        return;
    }
    std::string_view key = value.option->replay_key;
    TomlDocument::Place place;
    if (key.find('.') != std::string_view::npos) {
        place.table = take_until(key, '.');
    }
    document.set(place, key, plain_value(value, folder));
}

void write_clip(TomlDocument& document, const Clip& clip, const Scenario& scenario) {
    if (clip.rate) {
        document.set({}, "rate", spelled(*clip.rate));
    }
    if (clip.has_frame_times()) {
        document.set({}, "timing", toml_string("recorded"));
    }
    if (!clip.takes.empty()) {
        StringSink tape;
        copy_recording(*play(clip), *start_tape({}, tape, {}, ignore_warning));
        document.set({}, "tape", toml_string(tape.text));
    } else if (!scenario.circuit.sets_length()) {
        document.set({}, "ticks", "0");
    }
}

}  // namespace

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

std::string replay_text(const Scenario& scenario, std::span<const OptionValue> values,
                        const Clip& clip, std::string_view comment, const fs::path& folder) {
    const fs::path base = fs::weakly_canonical(fs::absolute(folder.empty() ? "." : folder));
    TomlDocument document;
    document.set({}, "format", "1");
    std::map<const ScenarioOption*, std::string> lists;
    for (OptionValue value : values) {
        const bool is_regex = value.option->type == ValueType::regex;
        if (is_regex || value.option->type == ValueType::list) {
            std::string& list = lists[value.option];
            value.text = list.append(list.empty() ? 0 : 1, is_regex ? '|' : ',').append(value.text);
        }
        if (belongs_in_replay(*value.option, scenario)) {
            write_value(document, value, base);
        }
    }
    write_clip(document, clip, scenario);

    std::string text;
    while (!comment.empty()) {
        text += fmt::format("# {}\n", without_controls(take_until(comment, '\n')));
    }
    return text + document.text();
}

}  // namespace ticktape
