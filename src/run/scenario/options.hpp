// What flags and replays can say about a scenario.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "base/error.hpp"
#include "base/io/input_file.hpp"

namespace ticktape {

struct ScenarioDraft;
struct OptionValue;

/// The type decides how a value is read from a replay, written to one, and completed in a shell.
enum class ValueType : std::uint8_t {
    text,
    count,
    flag,        ///< On the command line it takes no value.
    list,        ///< With commas between. Each use adds to it.
    regex,       ///< Each use adds an alternative.
    input_file,  ///< In a replay, it is relative to the replay.
    output_file,
    quoted_text,  ///< What a file would hold.
    table,        ///< `NAME=VALUE`, any number of times.
    table_list,   ///< `NUMBER.NAME=VALUE`. One flag is one whole table.
    rule,         ///< An expression, which is short for a table of `expect` that has only `always`.
    model_name,
    preset_name,
    engine_name,
    palette_name,
};

/// Commands take options by the group.
enum class OptionGroup : std::uint8_t {
    model,
    program,
    scene,
    recording,
    length,
    rows,
    columns,
    derived,
    measures,
    table,    ///< How a trace is read.
    pattern,  ///< How a pattern is read.
    circuit,
    engine,
    criteria,
    rotations,
    resume,
    doubts,
};

/// What an option acts on.
struct Prerequisite {
    std::string_view name;
    bool (*is_met)(const ScenarioDraft& scenario);
};

/// One thing that a flag, a replay's key, or both can say.
struct ScenarioOption {
    std::string_view flag;        ///< Without its dashes; empty if there is none.
    std::string_view replay_key;  ///< Empty if only the command line can say it.
    OptionGroup group;
    ValueType type;
    std::string_view value_name;  ///< For the help text.
    std::string_view help;
    /// Throws Error on bad text. Null for a rule.
    void (*apply)(ScenarioDraft& draft, const OptionValue& value);
    const Prerequisite* needs = nullptr;  ///< Optional.
    /// Optional, for a table: the name of an entry that the entry `name` takes the place of.
    std::string (*replaces)(std::string_view name) = nullptr;

    [[nodiscard]] bool is_table() const {
        return type == ValueType::table || type == ValueType::table_list;
    }
};

std::span<const ScenarioOption> scenario_options();

// Both assert that there is such an option.
const ScenarioOption& option_for_flag(std::string_view flag);
const ScenarioOption& option_for_key(std::string_view replay_key);

/// An option as it was given.
struct OptionValue {
    const ScenarioOption* option = nullptr;
    std::string text;
    Location where;                  ///< The flag, or the line on which the text starts.
    std::filesystem::path folder{};  ///< Where a relative path starts.
    InputRef opened{};               ///< The file that `text` names, if it is open already.

    [[nodiscard]] SourcedText sourced() const { return {text, where}; }
    [[nodiscard]] bool is_default() const { return is_in_project_file(where); }
    [[nodiscard]] std::filesystem::path path() const { return folder / text; }

    /// The content of an input file or of quoted text.
    [[nodiscard]] InputRef input() const;
};

/// An option that a command is given for all of its scenarios: a flag, or else a default from the
/// project file.
struct Override {
    const ScenarioOption* option;
    std::string text;
    std::uint64_t project_line = 0;  ///< 0 for a flag.

    [[nodiscard]] bool is_flag() const { return project_line == 0; }
    [[nodiscard]] Location where() const {
        return {is_flag() ? "--" + std::string(option->flag) : std::string(project_file_name),
                project_line};
    }
};

/// Throws Error with `cause` if a flag among `overrides` is in one of `groups`.
void refuse_groups(std::span<const Override> overrides, std::initializer_list<OptionGroup> groups,
                   std::string_view cause);

}  // namespace ticktape
