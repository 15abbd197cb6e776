#include "run/scenario/replay_file.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <toml++/toml.h>

#include <ticktape/error.hpp>

#include "base/error.hpp"
#include "base/io/output_file.hpp"
#include "base/limits.hpp"
#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

// A limit on how deeply TOML nests. toml++ has none for dotted keys, and would run out of stack.

/// The length of the string that `text` starts with, or all of `text` if that is never closed.
std::size_t string_length(std::string_view text) {
    const char mark = text.front();
    const bool is_long = text.starts_with(std::string(3, mark));
    const std::string_view closing = text.substr(0, is_long ? 3 : 1);
    for (std::size_t i = closing.size(); i < text.size(); ++i) {
        if (text[i] == '\\' && mark == '"') {
            ++i;
        } else if (text.substr(i).starts_with(closing)) {
            // A long string may end with one or two marks of its own.
            return is_long ? text.find_first_not_of(mark, i) : i + 1;
        }
    }
    return text.size();
}

std::size_t token_length(std::string_view text) {
    if (text.front() == '"' || text.front() == '\'') {
        return string_length(text);
    }
    return text.front() == '#' ? text.find('\n') : 1;
}

/// Throws Error, at a line of the file `name`, if `toml` is past the limit.
void require_shallow_toml(std::string_view toml, const std::string& name) {
    std::size_t brackets = 0;
    std::size_t dots = 0;
    for (std::string_view rest = toml; !rest.empty();
         rest.remove_prefix(std::min(token_length(rest), rest.size()))) {
        switch (rest.front()) {
            case '.': ++dots; break;
            case '[':
            case '{': ++brackets; break;
            case ']':
            case '}': brackets -= std::min<std::size_t>(brackets, 1); break;
            case '=':
            case ',':
            case '\n': dots = 0; break;
            default: break;
        }

        if (dots + brackets > limits::replay_depth) {
            const auto line =
                std::ranges::count(toml.substr(0, toml.size() - rest.size()), '\n') + 1;
            throw Error(
                {name, static_cast<std::uint64_t>(line)},
                fmt::format("keys or lists nest past the limit of {} levels", limits::replay_depth),
                "check that this is the right file");
        }
    }
}

constexpr std::uint64_t newest_format = 1;

/// The keys that the project file has besides a replay's.
constexpr auto project_keys =
    std::to_array<std::string_view>({"exec", "timeout", "controls", "paths"});

/// The keys that may stand in the table `prefix`, which is empty or ends in a dot.
std::vector<std::string_view> keys_under(std::string_view prefix) {
    std::vector<std::string_view> keys;
    if (prefix.empty()) {
        keys.emplace_back("format");
    }
    for (const ScenarioOption& option : scenario_options()) {
        if (!option.replay_key.empty() && option.replay_key.starts_with(prefix)) {
            std::string_view rest = option.replay_key.substr(prefix.size());
            const std::string_view key = take_until(rest, '.');
            if (std::find(keys.begin(), keys.end(), key) == keys.end()) {
                keys.push_back(key);
            }
        }
    }
    return keys;
}

/// A value as it would be written after a flag.
std::string text_of(const toml::node& node) {
    if (const auto* array = node.as_array()) {
        std::string text;
        for (const toml::node& element : *array) {
            text.append(text.empty() ? 0 : 1, ',').append(text_of(element));
        }
        return text;
    }
    if (const auto* text = node.as_string()) {
        return text->get();
    }
    if (const auto* integer = node.as_integer()) {
        return spelled(integer->get());
    }
    if (const auto* real = node.as_floating_point()) {
        return spelled(real->get());
    }
    if (const auto* flag = node.as_boolean()) {
        return flag->get() ? "true" : "false";
    }
    throw Error("this kind of value has no meaning here", "write a string, a number or a list");
}

class ReplayReader {
public:
    /// `other_keys` may stand at the top too, and are left to the caller.
    ReplayReader(std::string name, const std::filesystem::path& folder,
                 std::span<const std::string_view> other_keys = {})
        : name_(std::move(name)), folder_(folder.empty() ? "." : folder), other_keys_(other_keys) {}

    Replay read(const toml::table& root) {
        // The format comes first, because a newer one may have keys that this version lacks.
        if (const toml::node* format = root.get("format")) {
            blame(place_of(*format), [&] { check_format(text_of(*format)); });
        }
        for (const auto& [file, text] : {std::pair{"input", "tape"}, {"grid", "pattern"}}) {
            if (root.contains(file) && root.contains(text)) {
                throw Error(place_of(*root.get(file)),
                            fmt::format("the file has both '{}' and '{}'", file, text),
                            "remove one");
            }
        }
        read_table(root, "");
        return {std::move(values_), root.contains("trace")};
    }

private:
    [[nodiscard]] Location place_of(const toml::node& node) const {
        return {name_, node.source().begin.line};
    }

    static void check_format(std::string_view text) {
        if (const std::uint64_t format = read_count(text, "the format", 1);
            format > newest_format) {
            throw Error(fmt::format("the replay has format {}, but this version reads up to {}",
                                    format, newest_format),
                        "use a newer ticktape");
        }
    }

    void read_table(const toml::table& table, const std::string& prefix) {
        for (const auto& [key, node] : table) {
            read_entry(prefix, key.str(), node);
        }
    }

    void read_entry(const std::string& prefix, std::string_view key, const toml::node& node) {
        std::vector<std::string_view> known = keys_under(prefix);
        if (prefix.empty()) {
            known.insert(known.end(), other_keys_.begin(), other_keys_.end());
        }
        if (std::ranges::count(known, key) == 0) {
            throw Error(place_of(node), "unknown key " + quote(key),
                        std::ranges::count(project_keys, key) > 0
                            ? fmt::format("it belongs at the top of {}", project_file_name)
                            : suggest(key, known));
        }
        const std::string path = prefix + std::string(key);
        const auto options = scenario_options();
        const auto option = std::find_if(options.begin(), options.end(), [&](const auto& entry) {
            return entry.replay_key == path;
        });
        if (path == "format" || std::ranges::count(other_keys_, path) > 0) {
            return;
        }
        if (option != options.end() && !option->is_table()) {
            add_value(*option, "", node);
        } else if (option != options.end() && option->type == ValueType::table_list) {
            read_numbered_tables(*option, node);
        } else if (!node.is_table()) {
            throw Error(place_of(node), fmt::format("'{}' is not a table", key),
                        fmt::format("write [{}] with its entries on the lines below", key));
        } else if (option != options.end()) {
            read_named_values(*option, *node.as_table(), "");
        } else {
            read_table(*node.as_table(), path + '.');
        }
    }

    void read_numbered_tables(const ScenarioOption& option, const toml::node& node) {
        if (!node.is_array_of_tables()) {
            throw Error(place_of(node),
                        fmt::format("'{}' is not a list of tables", option.replay_key),
                        fmt::format("write [[{}]] above each", option.replay_key));
        }
        std::size_t number = 0;
        for (const toml::node& table : *node.as_array()) {
            read_named_values(option, *table.as_table(), fmt::format("{}.", ++number));
        }
    }

    void read_named_values(const ScenarioOption& option, const toml::table& table,
                           const std::string& prefix) {
        if (table.empty() && !prefix.empty()) {
            throw Error(place_of(table), "the table is empty", "fill it in, or remove it");
        }
        // In the file's order, which is the order of the probes' columns.
        std::vector<std::pair<std::string, const toml::node*>> entries;
        for (const auto& [key, node] : table) {
            entries.emplace_back(prefix + std::string(key.str()), &node);
        }
        std::sort(entries.begin(), entries.end(), [](const auto& a, const auto& b) {
            return a.second->source().begin < b.second->source().begin;
        });
        for (const auto& [name, node] : entries) {
            if (node->is_table()) {
                read_named_values(option, *node->as_table(), name + '.');
            } else {
                add_value(option, name + '=', *node);
            }
        }
    }

    void add_value(const ScenarioOption& option, const std::string& label, const toml::node& node) {
        blame(place_of(node), [&] {
            const std::string text = text_of(node);
            Location where = place_of(node);
            // TOML drops a line end that directly follows the opening quotes.
            const auto lines = std::count(text.begin(), text.end(), '\n');
            if (node.is_string() &&
                std::cmp_greater(node.source().end.line - node.source().begin.line, lines)) {
                ++where.line;
            }
            values_.push_back({&option, label + text, where, folder_});
        });
    }

    std::string name_;
    std::filesystem::path folder_;
    std::span<const std::string_view> other_keys_;
    std::vector<OptionValue> values_;
};

/// `noun` says what the file is, for messages.
toml::table parse_toml(InputFile& file, std::string_view noun) {
    // Going by lines gives TOML the line ends that it insists on.
    std::string text;
    while (const std::optional<std::string_view> line = file.next_line()) {
        text.append(*line) += '\n';
        if (text.size() > limits::replay_bytes) {
            throw Error(file.whole(),
                        fmt::format("the {} is larger than {} MiB", noun,
                                    limits::replay_bytes / limits::mebibyte),
                        "move its tape into a file of its own");
        }
    }
    const std::string& name = file.location().source;
    require_shallow_toml(text, name);
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        throw Error(
            {name, error.source().begin.line}, error.description(),
            fmt::format(
                "a {} is TOML: write key = value, with text in quotes and # before comments",
                noun));
    }
}

/// One string, or a list of them.
std::vector<std::string> strings_of(const toml::node& node) {
    std::vector<std::string> strings;
    if (const toml::array* const array = node.as_array()) {
        for (const toml::node& element : *array) {
            strings.push_back(element.value_or(std::string()));
        }
    } else {
        strings.push_back(node.value_or(std::string()));
    }
    if (strings.empty() || std::ranges::count(strings, "") > 0) {
        throw Error("the value is empty, or is not text",
                    "write text in quotes, or remove the key");
    }
    return strings;
}

/// A key below `[tolerance]` belongs to that table, where any name would pass for a column's.
void require_not_misplaced(const OptionValue& value) {
    std::string_view entry = value.text;
    const std::string_view name = take_until(entry, '=');
    if (value.option->replay_key == "tolerance" &&
        std::ranges::count(project_keys, name) + std::ranges::count(keys_under(""), name) > 0) {
        throw Error(
            value.where, quote(name) + " stands in the table [tolerance]",
            fmt::format("move it above the first table; for a column, write \"{}*\"", name));
    }
}

void add_project_key(Project& project, std::string_view key, const toml::node& node) {
    const std::uint64_t line = node.source().begin.line;
    if (key == "timeout") {
        project.defaults.push_back({&option_for_flag(key), text_of(node), line});
    } else if (key == "exec" && node.is_array()) {
        throw Error("'exec' is a list", "write the command as one string, as for a shell");
    } else if (key == "exec") {
        project.defaults.push_back({&option_for_flag(key), strings_of(node).front(), line});
    } else {
        (key == "paths" ? project.paths : project.controls) = strings_of(node);
    }
}

}  // namespace

bool is_replay(InputFile& file) {
    const std::vector<std::string_view> keys = keys_under("");
    for (std::string_view line : file.peek_lines()) {
        if (!line.empty() && !line.starts_with('#')) {
            std::string_view path = take_until(line, '=');
            const std::string key = to_lower(trim(take_until(path, '.')));
            if (!line.empty() && std::find(keys.begin(), keys.end(), key) != keys.end()) {
                return true;
            }
            break;
        }
    }
    return format_extension(file.location().source) == ".toml";
}

Replay read_replay(InputFile& file, const std::filesystem::path& folder) {
    return ReplayReader(file.location().source, folder).read(parse_toml(file, "replay"));
}

Project read_project(InputFile& file) {
    const std::string name = file.location().source;
    const toml::table root = parse_toml(file, "project file");
    Project project;
    const Replay replay = ReplayReader(name, {}, project_keys).read(root);
    for (const OptionValue& value : replay.values) {
        require_not_misplaced(value);
        // The numbers of its tables must not be those of a replay's.
        const bool is_numbered = value.option->type == ValueType::table_list;
        project.defaults.push_back(
            {value.option, (is_numbered ? "default" : "") + value.text, value.where.line});
    }
    for (const std::string_view key : project_keys) {
        if (const toml::node* const node = root.get(key)) {
            blame({name, node->source().begin.line}, [&] { add_project_key(project, key, *node); });
        }
    }
    return project;
}

}  // namespace ticktape
