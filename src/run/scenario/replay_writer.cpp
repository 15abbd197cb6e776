#include "run/scenario/replay_writer.hpp"

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "run/scenario/toml_document.hpp"

namespace ticktape {
namespace {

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
    if (scenario.input.is_uneven() && !clip.takes.empty()) {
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
