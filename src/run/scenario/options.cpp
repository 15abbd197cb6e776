#include "run/scenario/options.hpp"

#include <algorithm>
#include <cassert>

#include <fmt/format.h>

#include <ticktape/error.hpp>

namespace ticktape {

InputRef OptionValue::input() const {
    if (opened) {
        return opened;
    }
    if (option->type == ValueType::quoted_text) {
        const Location before{where.source, where.line - 1};
        return {
            {}, where, [quoted = text, before] { return InputFile(before, text_source(quoted)); }};
    }
    assert(option->type == ValueType::input_file);
    return {path(), where, [file = path(), place = where] {
                // A replay's line is worth naming. A flag is not: the user has just typed it.
                if (place.line != 0 && !std::filesystem::exists(file)) {
                    throw Error(place, fmt::format("there is no file '{}'", file.string()),
                                "paths are relative to the file that has them");
                }
                return InputFile(file);
            }};
}

const ScenarioOption& option_for_flag(std::string_view flag) {
    const auto option = std::ranges::find(scenario_options(), flag, &ScenarioOption::flag);
    assert(option != scenario_options().end());
    return *option;
}

const ScenarioOption& option_for_key(std::string_view replay_key) {
    const auto option =
        std::ranges::find(scenario_options(), replay_key, &ScenarioOption::replay_key);
    assert(option != scenario_options().end());
    return *option;
}

void refuse_groups(std::span<const Override> overrides, std::initializer_list<OptionGroup> groups,
                   std::string_view cause) {
    for (const Override& given : overrides) {
        if (given.is_flag() && std::ranges::count(groups, given.option->group) > 0) {
            throw Error(given.where(), cause, "leave it out");
        }
    }
}

}  // namespace ticktape
