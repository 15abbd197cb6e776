#include "run/scenario/choices.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/parse.hpp"
#include "base/text.hpp"
#include "sim/model/model_columns.hpp"
#include "sim/model/settings.hpp"

namespace ticktape {

const ModelType& choose_model(const Scenario& scenario, std::span<const ModelType> models) {
    if (scenario.model) {
        return *blame(scenario.model->where,
                      [&] { return &find_model(models, scenario.model->text); });
    }
    if (const ModelType* model = find_chosen_model(scenario, models)) {
        return *model;
    }
    throw Error(
        scenario.file, "no model is named",
        fmt::format("pass --model with one of: {}; or --exec", fmt::join(names_of(models), ", ")));
}

const ModelType* find_chosen_model(const Scenario& scenario, std::span<const ModelType> models) {
    if (scenario.model) {
        return find_named(models, scenario.model->text);
    }
    for (const ModelType& model : models) {
        if (models.size() == 1 ||
            (scenario.has_grid() &&
             find_grid(*model.create(model.presets.front().params, {})) != nullptr)) {
            return &model;
        }
    }
    return nullptr;
}

Settings choose_settings(const Scenario& scenario, const ModelType& model) {
    Settings settings = model.presets.front().params;
    if (const std::optional<SourcedText>& preset = scenario.preset) {
        settings = blame(preset->where, [&] { return find_preset(model, preset->text).params; });
    }
    for (const SourcedText& assignment : scenario.assignments) {
        blame(assignment.where, [&] {
            const auto [name, text] = read_pair(assignment.text, '=', "KEY=VALUE");
            assign(settings, name, text);
        });
    }
    return settings;
}

double choose_rate(const Scenario& scenario, const Recording* recording) {
    return scenario.rate.value_or(recording != nullptr ? recording->rate().value_or(usual_rate)
                                                       : usual_rate);
}

bool is_port(const Scenario& scenario, std::span<const ModelType> models) {
    return scenario.exec && find_chosen_model(scenario, models) != nullptr;
}

DiffOptions choose_comparison(const Scenario& scenario, std::span<const ModelType> models,
                              DiffOptions flags) {
    flags.column_tolerances.insert(flags.column_tolerances.begin(), scenario.tolerances.begin(),
                                   scenario.tolerances.end());
    if (is_port(scenario, models)) {
        flags.optional.insert(flags.optional.end(), {"hash", "chain"});
    }
    return flags;
}

}  // namespace ticktape
