#include "run/exec/program_variables.hpp"

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <map>
#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "run/scenario/choices.hpp"

namespace ticktape {
namespace {

char variable_character(char c) {
    const char lower = to_lower(c);
    if (lower >= 'a' && lower <= 'z') {
        return static_cast<char>(lower - 'a' + 'A');
    }
    return is_digit(c) ? c : '_';
}

std::string variable_word(std::string_view name) {
    std::string word;
    std::ranges::transform(name, std::back_inserter(word), variable_character);
    return word;
}

std::string parameter_variable(std::string_view name, std::string_view value) {
    return fmt::format("TICKTAPE_PARAM_{}={}", variable_word(name), value);
}

void add_parameters(std::vector<std::string>& variables, const SubjectChoice& choice,
                    const ModelType* model) {
    std::map<std::string, std::string> assigned = assigned_values(choice);
    std::vector<std::string> given;
    given.reserve(assigned.size());
    for (const auto& assignment : assigned) {
        given.push_back(variable_word(assignment.first));
    }
    variables.push_back(fmt::format("TICKTAPE_PARAMS={}", fmt::join(given, " ")));

    // A reimplementation gets every parameter, so that it need not know the presets.
    if (model != nullptr) {
        for (const Setting& setting : choose_settings(choice, *model)) {
            variables.push_back(parameter_variable(setting.name, spelled(setting.value)));
            assigned.erase(to_lower(setting.name));
        }
    }
    for (const auto& [name, value] : assigned) {
        variables.push_back(parameter_variable(name, value));
    }
}

}  // namespace

std::vector<std::string> program_variables(const Scenario& scenario, const SubjectChoice& choice,
                                           const ModelType* model,
                                           const RecordingOutline& outline) {
    std::vector<std::string> variables = {"TICKTAPE_RATE=" + spelled(*outline.rate)};
    for (const auto& [name, given] :
         {std::pair{"MODEL", &choice.model}, {"PRESET", &choice.preset}}) {
        if (*given) {
            variables.push_back(fmt::format("TICKTAPE_{}={}", name, (*given)->text));
        }
    }
    for (const auto& [name, file] :
         {std::pair{"SCENE", &scenario.scene.file()}, {"GRID", &scenario.circuit.pattern}}) {
        if (*file) {
            file->open();  // A file that is missing is not the program's fault.
            variables.push_back(fmt::format("TICKTAPE_{}={}", name,
                                            std::filesystem::absolute(file->path).string()));
        }
    }
    add_parameters(variables, choice, model);
    return variables;
}

}  // namespace ticktape
