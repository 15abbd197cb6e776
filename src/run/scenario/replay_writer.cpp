// The TOML is written here and not by toml++, which would sort the keys and respell the numbers.

#include "run/scenario/replay_writer.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

namespace fs = std::filesystem;

/// What the tape replaces, and the choice of rows, which would hide the few that are left.
constexpr std::string_view replaced_keys =
    "input tape rate pointer first_frame merge offset remap trace.every trace.from";

std::string toml_string(std::string_view text) {
    const bool many_lines = text.find('\n') != std::string_view::npos;
    std::string quoted = many_lines ? "\"\"\"\n" : "\"";
    for (const char c : text) {
        const auto byte = static_cast<std::uint8_t>(c);
        quoted += c == '"' || c == '\\'                       ? fmt::format("\\{}", c)
                  : (byte < ' ' && c != '\n') || byte == 0x7f ? fmt::format("\\u{:04x}", byte)
                                                              : std::string(1, c);
    }
    return quoted.append(many_lines ? 3 : 1, '"');
}

std::string toml_key(std::string_view name) {
    const bool is_bare =
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
    return is_bare ? std::string(name) : toml_string(name);
}

/// A bare number or flag only if TOML gives back the very same text.
std::string toml_value(std::string_view text) {
    const auto is_bare = [](std::string_view part) {
        const std::optional<std::int64_t> whole = parse_integer(part);
        const std::optional<double> real = parse_finite<double>(part);
        return part == "true" || part == "false" || (whole && spelled(*whole) == part) ||
               (real && spelled(*real) == part &&
                part.find_first_of(".e") != std::string_view::npos);
    };
    const std::vector<std::string_view> parts = split(text, ',');
    if (!std::all_of(parts.begin(), parts.end(), is_bare)) {
        return toml_string(text);
    }
    return parts.size() == 1 ? std::string(parts[0]) : fmt::format("[{}]", fmt::join(parts, ", "));
}

/// TOML tables, in the order of their first entries. A key that is set again moves to the end.
class Document {
public:
    void set(const std::string& table, std::string_view key, std::string value) {
        Section* section = find_named(sections_, table);
        section = section != nullptr ? section : &sections_.emplace_back(Section{table, {}});
        erase(table, key);
        section->entries.emplace_back(key, std::move(value));
    }

    void erase(const std::string& table, std::string_view key) {
        if (Section* const section = find_named(sections_, table)) {
            std::erase_if(section->entries,
                          [&](const auto& entry) { return equal_ignoring_case(entry.first, key); });
        }
    }

    [[nodiscard]] std::string text() const {
        std::string text;
        for (const auto& [name, entries] : sections_) {
            text += name.empty()                  ? ""
                    : name.starts_with("expect.") ? "\n[[expect]]\n"
                                                  : fmt::format("\n[{}]\n", name);
            for (const auto& [key, value] : entries) {
                text += fmt::format("{} = {}\n", toml_key(key), value);
            }
        }
        return text;
    }

private:
    struct Section {
        std::string name;
        std::vector<std::pair<std::string, std::string>> entries;
    };

    std::vector<Section> sections_{{"", {}}};
};

void add_option(Document& document, const AppliedOption& applied, const fs::path& folder) {
    const ScenarioOption& option = *applied.option;
    std::string_view key = option.replay_key;
    if (option.is_table()) {
        auto [name, value] = read_pair(applied.text, '=', option.value_name);
        const std::string table =
            key == "expect" ? fmt::format("expect.{}", take_until(name, '.')) : std::string(key);
        // A port is fed by the later of these two.
        const std::string lower = to_lower(name);
        if (key == "ports" && (lower.ends_with(".bits") || lower.ends_with(".number"))) {
            for (const char* feed : {".bits", ".number"}) {
                document.erase(table, lower.substr(0, lower.rfind('.')) + feed);
            }
        }
        document.set(table, name, toml_value(value));
    } else if (option.value_name == "FILE") {
        const fs::path file = fs::weakly_canonical(fs::absolute(applied.folder / applied.text));
        document.set("", key, toml_string(fs::proximate(file, folder).generic_string()));
    } else {
        const std::string table(key.find('.') != std::string_view::npos ? take_until(key, '.')
                                                                        : "");
        document.set(
            table, key,
            option.value_name == "N" ? toml_value(applied.text) : toml_string(applied.text));
    }
}

}  // namespace

std::string replay_text(const Scenario& scenario, const Clip& clip, std::string_view comment,
                        const fs::path& folder) {
    Document document;
    document.set("", "format", "1");
    const std::vector<std::string_view> replaced = words(replaced_keys);
    for (const AppliedOption& applied : scenario.applied) {
        const std::string_view key = applied.option->replay_key;
        const bool overridden = (key == "pattern" && !scenario.grid.path.empty()) ||
                                (key == "ticks" && scenario.ends_with_recording());
        if (!key.empty() && !overridden &&
            std::find(replaced.begin(), replaced.end(), key) == replaced.end()) {
            add_option(document, applied,
                       fs::weakly_canonical(fs::absolute(folder.empty() ? "." : folder)));
        }
    }
    if (clip.rate) {
        document.set("", "rate", spelled(*clip.rate));
    }
    StringSink tape;
    copy_recording(*play(std::make_shared<Clip>(clip)), *start_tape({}, tape, {}, ignore_warning));
    if (!clip.takes.empty()) {
        document.set("", "tape", toml_string(tape.text));
    } else if (scenario.ends_with_recording()) {
        document.set("", "ticks", "0");
    }

    std::string text;
    while (!comment.empty()) {
        text += fmt::format("# {}\n", without_controls(take_until(comment, '\n')));
    }
    return text + document.text();
}

}  // namespace ticktape
