#include "run/scenario/scenario_builder.hpp"

#include <algorithm>
#include <cstdint>
#include <iterator>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/interrupt.hpp"
#include "base/io/archive.hpp"
#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "input/formats/session.hpp"
#include "run/scenario/replay_file.hpp"
#include "sim/snapshot/header.hpp"

namespace ticktape {
namespace {

constexpr std::string_view known_formats =
    "give a replay, a recording (per-tick CSV, tape, .rae, libTAS or evemu), a Wireworld pattern "
    "or a snapshot; a level goes after --scene";

/// Whether a word is `KEY=VALUE`, and not a comparison.
bool starts_entry(std::string_view word) {
    const std::size_t key = word.find_first_not_of("abcdefghijklmnopqrstuvwxyz_");
    return key > 0 && key < word.size() && word[key] == '=' && !word.substr(key).starts_with("==");
}

/// Hands out `file` itself the first time, because a pipe cannot be opened twice.
InputRef already_open(const std::filesystem::path& path, InputFile file) {
    const Location where = file.whole();
    const auto unused = std::make_shared<std::optional<InputFile>>(std::move(file));
    return {path, where, [path, unused] {
                std::optional<InputFile> first = std::exchange(*unused, std::nullopt);
                return first ? std::move(*first) : InputFile(path);
            }};
}

/// Where the project's defaults end, which come before all else.
template <class Values>
auto end_of_defaults(Values& values) {
    return std::ranges::find_if_not(values, is_in_project_file, &Values::value_type::where);
}

/// The parameters of a kit's recording override the project's, and a replay or a flag overrides
/// them in turn.
void add_recorded_parameters(ScenarioDraft& draft) {
    const std::vector<SourcedText> recorded = read_session(draft.input.recording).parameters;
    std::vector<SourcedText>& assignments = draft.plan.subject.assignments;
    assignments.insert(end_of_defaults(assignments), recorded.begin(), recorded.end());
    std::vector<OptionValue> values;
    values.reserve(recorded.size());
    for (const SourcedText& parameter : recorded) {
        values.push_back({&option_for_key("params"), parameter.text, parameter.where});
    }
    draft.values.insert(end_of_defaults(draft.values), values.begin(), values.end());
}

/// The project's program is for the scenarios that choose no model, by its name or by a grid.
void spare_chosen_model(ScenarioDraft& draft) {
    const auto chooses_model = [](const OptionValue& value) {
        const std::string_view key = value.option->replay_key;
        return !value.is_default() && (key == "model" || key == "grid" || key == "pattern");
    };
    if (std::ranges::any_of(draft.values, chooses_model)) {
        std::erase_if(draft.values, [](const OptionValue& value) {
            return value.is_default() && value.option->flag == "exec";
        });
    }
}

/// A finding has a copy of the project's expectation that it breaks, and one of the two is enough.
void drop_repeated_expectations(ScenarioDraft& draft) {
    std::map<std::string, std::set<std::string>> defaults;
    std::map<std::string, std::set<std::string>> others;
    for (const OptionValue& value : draft.values) {
        if (std::string_view entry = value.text; value.option->type == ValueType::table_list) {
            const std::string number(take_until(entry, '.'));
            (value.is_default() ? defaults : others)[number].emplace(entry);
        }
    }
    std::erase_if(draft.values, [&](const OptionValue& value) {
        std::string_view entry = value.text;
        const auto own = defaults.find(std::string(take_until(entry, '.')));
        return value.option->type == ValueType::table_list && own != defaults.end() &&
               std::ranges::any_of(others,
                                   [&](const auto& other) { return other.second == own->second; });
    });
}

}  // namespace

void ScenarioBuilder::add_file(const std::filesystem::path& path, InputFile file) {
    draft_.file = file.whole();
    draft_.path = path;
    if (is_snapshot(file)) {
        add_bare_snapshot(std::move(file));
    } else if (!is_tar(file) && is_replay(file)) {
        Replay replay = read_replay(file, path.parent_path());
        std::ranges::move(replay.values, std::back_inserter(draft_.values));
        draft_.criteria.shapes_golden = replay.has_trace_table;
    } else if (!starts_as_pattern(file) && find_recording_format(file) != nullptr) {
        add_bare_file(option_for_key("input"), std::move(file));
    } else if (file.peek(1).empty()) {
        throw Error(file.whole(), "the file is empty", known_formats);
    } else {
        needs_alphabet_ = !holds_pattern(file);
        add_bare_file(option_for_key("grid"), std::move(file));
    }
}

void ScenarioBuilder::add_random_grid(Point size) {
    draft_.file = {fmt::format("random {}x{}", size.x, size.y)};
    draft_.circuit.random_size = size;
}

void ScenarioBuilder::add_flags(std::span<const Override> overrides) {
    for (const Override& given : overrides) {
        if (!given.is_flag()) {
            draft_.values.insert(end_of_defaults(draft_.values),
                                 {given.option, given.text, given.where(), "."});
        } else if (given.option->type == ValueType::table_list) {
            add_numbered_table(given);
        } else if (given.option->type == ValueType::rule) {
            const ScenarioOption& expect = option_for_key("expect");
            draft_.values.push_back({&expect,
                                     fmt::format("{}.always={}", next_table_of(expect), given.text),
                                     given.where()});
        } else {
            draft_.values.push_back({given.option, given.text, given.where()});
        }
    }
}

void ScenarioBuilder::add_key(std::string_view key, std::string text, const Location& where) {
    draft_.values.push_back({&option_for_key(key), std::move(text), where});
}

void ScenarioBuilder::forget(OptionGroup group) {
    std::erase_if(draft_.values,
                  [group](const OptionValue& value) { return value.option->group == group; });
}

void ScenarioBuilder::forget_all_but_flags(OptionGroup group) {
    std::erase_if(draft_.values, [group](const OptionValue& value) {
        return value.option->group == group && !value.sourced().from_flag();
    });
}

void ScenarioBuilder::forget_expectation(std::string_view name) {
    std::erase_if(draft_.values, [name](const OptionValue& value) {
        std::string_view text = value.text;
        return value.option->type == ValueType::table_list && take_until(text, '.') == name;
    });
}

ScenarioDraft ScenarioBuilder::build() const {
    ScenarioDraft draft = draft_;
    spare_chosen_model(draft);
    drop_repeated_expectations(draft);
    for (const OptionValue& value : draft.values) {
        stop_if_interrupted();
        blame(value.where, [&] { value.option->apply(draft, value); });
    }
    if (needs_alphabet_ && draft.circuit.alphabet.empty()) {
        throw Error(draft.file, "the format is unknown", known_formats);
    }
    if (draft.input.jitter && draft.input.timing.value_or(Timing::resample) != Timing::resample) {
        throw Error(draft.file, "jitter resamples the input, and the timing says not to",
                    "leave out one of them, or pass --timing resample");
    }
    if (draft.plan.subject.command) {
        add_recorded_parameters(draft);
    }
    scenes_->share(draft.scene);
    return draft;
}

void ScenarioBuilder::add_bare_file(const ScenarioOption& option, InputFile file) {
    draft_.values.push_back({&option,
                             draft_.path.string(),
                             draft_.file,
                             {},
                             already_open(draft_.path, std::move(file))});
}

/// A snapshot names its own model, rate and parameters.
void ScenarioBuilder::add_bare_snapshot(InputFile file) {
    if (!file.regular_path()) {
        throw Error(file.whole(), "a snapshot alone has to be read twice",
                    "give a file and not a pipe");
    }
    BlockReader in(std::move(file));
    const RunIdentity identity = read_header(in).identity;
    add_key("model", identity.model, in.name());
    add_key("rate", spelled(identity.rate), in.name());
    for (const auto& [name, value] : identity.parameters) {
        add_key("params", fmt::format("{}={}", name, value), in.name());
    }
    draft_.values.push_back({&option_for_flag("resume"), draft_.path.string(), in.name()});
    draft_.resume.is_bare = true;
}

/// A flag gets the next number, as a replay's table would.
std::uint64_t ScenarioBuilder::next_table_of(const ScenarioOption& option) const {
    std::uint64_t number = 1;
    for (const OptionValue& value : draft_.values) {
        if (value.option == &option && !value.is_default()) {
            std::string_view text = value.text;
            number = read_count(take_until(text, '.'), "the table's number") + 1;
        }
    }
    return number;
}

void ScenarioBuilder::add_numbered_table(const Override& given) {
    const std::uint64_t number = next_table_of(*given.option);
    std::set<std::string> keys;
    bool is_in_expression = false;
    std::string_view rest = given.text;
    do {
        const std::string_view entry = take_word(rest);
        if (is_in_expression && !starts_entry(entry)) {
            draft_.values.back().text.append(" ").append(entry);
            continue;
        }
        const std::string_view key = blame(given.where(), [&] {
            return read_pair(entry, '=',
                             "KEY=VALUE with blanks between, as in 'column=body.pos.y max=2'")
                .first;
        });
        if (!keys.insert(to_lower(key)).second) {
            throw Error(given.where(), quote(key) + " is given twice",
                        "pass the flag again for each expectation");
        }
        is_in_expression = is_expression_key(key);
        draft_.values.push_back({given.option, fmt::format("{}.{}", number, entry), given.where()});
    } while (!trim(rest).empty());
}

ScenarioDraft scenario_of_flags(std::span<const Override> overrides) {
    ScenarioBuilder builder;
    builder.add_flags(overrides);
    // A default is about the project's game, and a trace that is given may be any other.
    builder.forget_all_but_flags(OptionGroup::table);
    builder.forget_all_but_flags(OptionGroup::columns);
    return builder.build();
}

ScenarioDraft load_scenario(const std::filesystem::path& path,
                            std::span<const Override> overrides) {
    ScenarioBuilder builder;
    builder.add_file(path);
    builder.add_flags(overrides);
    return builder.build();
}

ScenarioDraft load_without_trace_choice(const std::filesystem::path& path, InputFile file,
                                        std::span<const Override> overrides) {
    ScenarioBuilder builder;
    builder.add_file(path, std::move(file));
    builder.add_flags(overrides);
    builder.forget_all_but_flags(OptionGroup::rows);
    builder.forget_all_but_flags(OptionGroup::columns);
    return builder.build();
}

}  // namespace ticktape
