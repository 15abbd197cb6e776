#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/spell.hpp"
#include "base/text.hpp"
#include "base/value.hpp"
#include "cli/commands/command.hpp"
#include "cli/output/json_reports.hpp"
#include "sim/model/model_columns.hpp"
#include "sim/model/settings.hpp"

namespace ticktape {
namespace {

std::string overview(std::span<const ModelType> models) {
    AlignedText table;
    table.add({"model", "presets", "what it is"});
    for (const ModelType& model : models) {
        table.add({std::string(model.name),
                   fmt::format("{}", fmt::join(names_of(model.presets), ", ")),
                   std::string(model.summary)});
    }
    return table.text() +
           "\n`ticktape models NAME` lists a model's parameters, controls and columns.\n";
}

std::string setting_text(const Setting& setting) {
    if (setting.kind != LeafKind::flag) {
        return spelled(setting.value);
    }
    return canonical_bits(setting.value) == 1 ? "true" : "false";
}

std::string parameter_table(const ModelType& model) {
    AlignedText table;
    std::vector<std::string> heading{"name"};
    for (const Preset<Settings>& preset : model.presets) {
        heading.emplace_back(preset.name);
    }
    table.add(heading);
    const Settings& defaults = model.presets.front().params;
    for (std::size_t i = 0; i < defaults.size(); ++i) {
        std::vector<std::string> row{defaults[i].name};
        for (const Preset<Settings>& preset : model.presets) {
            row.push_back(setting_text(preset.params[i]));
        }
        row.emplace_back(defaults[i].notes.meaning);
        table.add(row);
    }
    return defaults.empty() ? "  none\n" : table.text();
}

std::string column_table(std::span<const Column> columns, bool hidden) {
    AlignedText table;
    if (!hidden) {
        table.add({"tick", "0 is the state before any input"});
    }
    for (const Column& column : columns) {
        if (column.hidden == hidden) {
            table.add({column.name, std::string(column.meaning)});
        }
    }
    return table.text();
}

std::string details(const ModelType& model) {
    AlignedText presets;
    for (const Preset<Settings>& preset : model.presets) {
        presets.add({std::string(preset.name), std::string(preset.meaning)});
    }
    AlignedText controls;
    for (const Control& control : model.controls) {
        controls.add({std::string(control.inputs), std::string(control.effect)});
    }
    const std::vector<Column> columns = list_columns(model);
    return fmt::format(
        "{}: {}\n\nPresets (--preset; the first is the default)\n{}\nParameters (--set)\n{}\n"
        "Controls\n{}\nDefault columns\n{}\nMore columns (--columns)\n{}",
        model.name, model.summary, presets.text(), parameter_table(model),
        model.controls.empty() ? "  none\n" : controls.text(), column_table(columns, false),
        column_table(columns, true));
}

ExitCode do_models(const Invocation& invocation) {
    const bool json = invocation.has("--json");
    if (invocation.has("NAME")) {
        const ModelType& model = find_model(invocation.models(), invocation.value("NAME"));
        print(json ? to_json(model) : details(model));
    } else {
        print(json ? to_json(invocation.models()) : overview(invocation.models()));
    }
    return ExitCode::success;
}

}  // namespace

Command models_command() {
    return {"models",
            "List the models, or one model's presets, parameters, controls and columns",
            "  ticktape models\n  ticktape models fps",
            {{"NAME", Arity::optional, "", "A model"}, json_flag()},
            do_models,
            false,
            false};
}

}  // namespace ticktape
