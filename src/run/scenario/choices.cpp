#include "run/scenario/choices.hpp"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ticktape/error.hpp>

#include "base/parse.hpp"
#include "base/text.hpp"
#include "base/value.hpp"
#include "run/exec/program_input.hpp"
#include "sim/model/model_columns.hpp"
#include "sim/model/settings.hpp"

namespace ticktape {
namespace {

bool takes_grid(const ModelType& model) {
    return find_grid(*model.create(model.presets.front().params, {})) != nullptr;
}

bool have_same_settings(const SubjectChoice& a, const SubjectChoice& b, const ModelType& model) {
    const auto bits_of = [](const Setting& setting) { return canonical_bits(setting.value); };
    return std::ranges::equal(choose_settings(a, model), choose_settings(b, model), {}, bits_of,
                              bits_of);
}

/// For an outside program, whose parameters are only text.
bool have_same_words(const SubjectChoice& a, const SubjectChoice& b) {
    return program_parameters(a, nullptr) == program_parameters(b, nullptr) &&
           a.preset.value_or(SourcedText{}).text == b.preset.value_or(SourcedText{}).text;
}

}  // namespace

const ModelType& choose_model(const Scenario& scenario, std::span<const ModelType> models) {
    if (const std::optional<SourcedText>& name = scenario.plan.subject.model) {
        return *blame(name->where, [&] { return &find_model(models, name->text); });
    }
    if (const ModelType* model = find_chosen_model(scenario, models)) {
        return *model;
    }
    throw Error(scenario.file, "no model is named",
                fmt::format("pass --model with one of: {}; or --exec, which a ticktape.toml in the "
                            "current folder can give",
                            fmt::join(names_of(models), ", ")));
}

const ModelType* find_chosen_model(const Scenario& scenario, std::span<const ModelType> models) {
    if (const std::optional<SourcedText>& name = scenario.plan.subject.model) {
        return find_named(models, name->text);
    }
    for (const ModelType& model : models) {
        if (models.size() == 1 || (scenario.circuit.has_grid() && takes_grid(model))) {
            return &model;
        }
    }
    return nullptr;
}

Settings choose_settings(const SubjectChoice& choice, const ModelType& model) {
    Settings settings = model.presets.front().params;
    if (const std::optional<SourcedText>& preset = choice.preset) {
        settings = blame(preset->where, [&] { return find_preset(model, preset->text).params; });
    }
    for (const SourcedText& assignment : choice.assignments) {
        blame(assignment.where, [&] {
            const auto [name, text] = read_pair(assignment.text, '=', "KEY=VALUE");
            assign(settings, name, text);
        });
    }
    return settings;
}

SubjectChoice choose_rival(const Scenario& scenario, std::span<const ModelType> models) {
    const Against& against = scenario.criteria.against;
    const SubjectChoice& own = scenario.plan.subject;
    SubjectChoice rival = own;
    if (against.preset) {
        rival.preset = against.preset;
    }
    std::ranges::copy(against.assignments, std::back_inserter(rival.assignments));
    if (against.command || reimplements_model(scenario, models)) {
        rival.command = against.command;
        rival.is_other_build = against.command.has_value();
    }
    const bool are_same =
        rival.command == own.command &&
        (own.command ? have_same_words(own, rival)
                     : have_same_settings(own, rival, choose_model(scenario, models)));
    if (are_same && against.command) {
        throw Error({"--against-exec"}, "both sides run the same command, so they cannot disagree",
                    "name the other build; `synctest` compares a build with itself");
    }
    if (are_same) {
        throw Error((against.preset ? *against.preset : against.assignments.back()).where,
                    "both sides have the same parameters, so they cannot disagree", "change one");
    }
    return rival;
}

double choose_rate(const Scenario& scenario, std::optional<double> recorded) {
    return scenario.input.rate.value_or(recorded.value_or(usual_rate));
}

bool reimplements_model(const Scenario& scenario, std::span<const ModelType> models) {
    return scenario.plan.subject.command && find_chosen_model(scenario, models) != nullptr;
}

void doubt_wide_tolerances(const Scenario& scenario, const Warn& warn) {
    for (const ColumnTolerance& given : scenario.criteria.tolerances) {
        doubt_if_boundless(given.tolerance, given.where, warn.allowing(scenario.allowed));
    }
}

void doubt_unknown_model(const Scenario& scenario, std::span<const ModelType> models,
                         const Warn& warn) {
    const SubjectChoice& choice = scenario.plan.subject;
    if (choice.command && choice.model && find_chosen_model(scenario, models) == nullptr) {
        warn.allowing(scenario.allowed)
            .doubt(Doubt::unknown_model, choice.model->where,
                   fmt::format("there is no model {} to compare the program with; {}",
                               quote(choice.model->text),
                               suggest(choice.model->text, names_of(models),
                                       "for a game of its own, name none")));
    }
}

bool names_digest_of_model(std::string_view pattern) {
    return equal_ignoring_case(pattern, hash_name) || equal_ignoring_case(pattern, chain_name);
}

bool replay_relies_on_digest(const Scenario& scenario) {
    const std::optional<SourcedText>& list = scenario.plan.columns.list;
    return list && !list->from_flag() &&
           std::ranges::any_of(split(list->text, ','), names_digest_of_model);
}

TableOptions table_of_golden(TableOptions printed) {
    printed.other_key = std::exchange(printed.key.front(), tick_name);
    printed.by_row = false;
    printed.has_header = true;
    printed.requires_entity = false;
    return printed;
}

DiffOptions choose_comparison(const Scenario& scenario, std::span<const ModelType> models,
                              DiffOptions flags) {
    const std::vector<ColumnTolerance>& own = scenario.criteria.tolerances;
    flags.column_tolerances.insert(flags.column_tolerances.begin(), own.begin(), own.end());
    flags.rotations = scenario.criteria.rotations;
    flags.allowed = scenario.allowed;
    if (scenario.plan.subject.command) {
        flags.table = table_of_golden(scenario.plan.table);
        // A stored golden of chosen columns has no `entity` if its run had only one.
        if (const std::optional<SourcedText>& list = scenario.plan.columns.list;
            list && std::ranges::none_of(split(list->text, ','), [](std::string_view pattern) {
                return selects(pattern, entity_name);
            })) {
            flags.optional.emplace_back(entity_name);
        }
    }
    flags.keys_suffice = scenario.circuit.until.has_value();  // The last tick is then a result.
    const bool has_program = scenario.plan.subject.command || scenario.criteria.against.command;
    if (has_program && find_chosen_model(scenario, models) != nullptr) {
        flags.optional.emplace_back(hash_name);
        flags.optional.emplace_back(chain_name);
    }
    return flags;
}

}  // namespace ticktape
