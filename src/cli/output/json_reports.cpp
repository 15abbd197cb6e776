#include "cli/output/json_reports.hpp"

#include <cmath>

#include "base/io/json_text.hpp"
#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "base/value.hpp"
#include "cli/output/diff_json.hpp"
#include "sim/model/model_columns.hpp"

namespace ticktape {
namespace {

/// Going through text keeps a float's short spelling. JSON has no number for infinity or NaN.
Json json_of(const Value& value) {
    if (!is_number(value)) {
        return nullptr;
    }
    return std::isfinite(to_double(value)) ? Json::parse(spelled(value)) : Json(spelled(value));
}

Json json_of(const Violation& violation) {
    Json json = {{"line", violation.where.line},
                 {"tick", violation.tick},
                 {"column", violation.column},
                 {"wanted", violation.wanted},
                 {"actual", violation.actual}};
    if (!violation.entity.empty()) {
        json["entity"] = violation.entity;
    }
    for (const auto& [text, value] : violation.parts) {
        json["parts"][text] = value;
    }
    return json;
}

Json json_of(const CheckResult& result) {
    constexpr std::array verdicts = {"passed", "updated", "failed", "error"};
    Json json = {{"replay", result.replay.generic_string()},
                 {"verdict", verdicts.at(static_cast<std::size_t>(result.verdict))},
                 {"detail", result.detail},
                 {"warnings", result.warnings}};
    if (result.difference) {
        json["diff"] = json_of_difference(*result.difference);
    }
    for (const Violation& violation : result.violations) {
        json["violations"].push_back(json_of(violation));
    }
    for (const Measure& measure : result.measures) {
        json["measures"][measure.name] = json_of(measure.value);
    }
    return json;
}

void add_replay(Json& json, const SmallReplay& replay) {
    json["failure"] = replay.shrunk.failure.summary;
    json["ticks"] = replay.shrunk.clip.length();
    json["minimal"] = replay.shrunk.is_minimal;
    json["replay"] = replay.text;
}

Json json_of(const Setting& setting) {
    if (setting.kind == LeafKind::flag) {
        return spelled(setting.value) == "1";
    }
    return json_of(setting.value);
}

Json json_of_varied(const std::string& text) {
    if (const std::optional<std::int64_t> whole = parse_integer(text)) {
        return *whole;
    }
    const std::optional<double> number = parse_finite<double>(text);
    return number ? Json(*number) : Json(text);
}

Json json_of(const ModelType& model) {
    Json json;
    json["name"] = model.name;
    json["summary"] = model.summary;
    json["presets"] = json["parameters"] = json["controls"] = Json::array();
    for (const Preset<Settings>& preset : model.presets) {
        Json values = Json::object();
        for (const Setting& setting : preset.params) {
            values[setting.name] = json_of(setting);
        }
        json["presets"].push_back(
            {{"name", preset.name}, {"meaning", preset.meaning}, {"values", values}});
    }
    for (const Setting& setting : model.presets.front().params) {
        json["parameters"].push_back({{"name", setting.name}, {"meaning", setting.notes.meaning}});
    }
    for (const Control& control : model.controls) {
        json["controls"].push_back({{"inputs", words(control.inputs)}, {"effect", control.effect}});
    }
    for (const Column& column : list_columns(model)) {
        json["columns"].push_back(
            {{"name", column.name}, {"meaning", column.meaning}, {"default", !column.hidden}});
    }
    return json;
}

}  // namespace

std::string to_json(const Vote& vote) {
    return json_text(json_of_vote(vote));
}

std::string to_json(const SuiteResult& suite) {
    const auto& [results, orphans] = suite;
    Json json;
    json["ok"] = std::all_of(results.begin(), results.end(), std::mem_fn(&CheckResult::ok));
    json["replays"] = json["orphans"] = Json::array();
    for (const CheckResult& result : results) {
        json["replays"].push_back(json_of(result));
    }
    for (const std::filesystem::path& orphan : orphans) {
        json["orphans"].push_back(orphan.generic_string());
    }
    return json_text(json);
}

std::string to_json(const SyncResult& result) {
    Json json = {{"in_sync", !result.desync},
                 {"ticks", result.ticks},
                 {"rollbacks", result.rollbacks},
                 {"runs", result.runs}};
    if (const std::optional<Desync>& desync = result.desync) {
        constexpr std::array repetitions = {"rollback", "second_run", "same_process"};
        json["first"] = {
            {"tick", desync->tick},
            {"repetition", repetitions.at(static_cast<std::size_t>(desync->repetition))},
            {"field", desync->field},
            {"rolled_back", desync->rolled_back},
            {"first_time", desync->first_time},
            {"second_time", desync->second_time}};
    }
    return json_text(json);
}

std::string to_json(const Sweep& sweep) {
    Json json = {{"ok", sweep.holds()}, {"rows", Json::array()}, {"spreads", Json::array()}};
    for (std::uint64_t index = 0; index < sweep.rows.size(); ++index) {
        const SweepRow& row = sweep.rows[index];
        Json entry = {{"values", Json::object()},
                      {"measures", Json::object()},
                      {"held", row.failure.empty()}};
        const std::vector<std::size_t> places = sweep.variations.places_of(index);
        for (std::size_t i = 0; i < places.size(); ++i) {
            const Varied& varied = sweep.variations.varied()[i];
            entry["values"][varied.name] = json_of_varied(varied.values[places[i]]);
        }
        for (std::size_t i = 0; i < sweep.measures.size(); ++i) {
            entry["measures"][sweep.measures[i]] = json_of(row.measures[i]);
        }
        if (!row.failure.empty()) {
            entry["failure"] = row.failure;
        }
        json["rows"].push_back(std::move(entry));
    }
    for (const Spread& spread : sweep.spreads) {
        json["spreads"].push_back(
            {{"measure", spread.measure}, {"held", spread.holds}, {"detail", spread.text}});
    }
    return json_text(json);
}

std::string to_json(const FuzzReport& report) {
    Json json = {{"failed", report.replay.has_value()},
                 {"seed", report.plan.seed},
                 {"runs", report.runs},
                 {"controls", report.controls}};
    for (const Closeness& closest : report.closest) {
        json["closest"].push_back({{"rule", closest.text}, {"margin", closest.margin}});
    }
    if (report.replay) {
        add_replay(json, *report.replay);
    }
    return json_text(json);
}

std::string to_json(const SmallReplay& replay) {
    Json json = {{"failed", true}};
    add_replay(json, replay);
    return json_text(json);
}

std::string to_json(const ModelType& model) {
    return json_text(json_of(model));
}

std::string to_json(std::span<const ModelType> models) {
    Json json;
    for (const ModelType& model : models) {
        json["models"].push_back(json_of(model));
    }
    return json_text(json);
}

}  // namespace ticktape
