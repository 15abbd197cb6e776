#include "cli/output/json_reports.hpp"

#include <array>
#include <cmath>

#include "base/io/json_text.hpp"
#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "base/value.hpp"
#include "sim/model/model_columns.hpp"
#include "verify/diff/vote.hpp"

namespace ticktape {
namespace {

constexpr std::array side_names = {"a", "b"};

Json json_or_null(std::optional<std::uint64_t> number) {
    return number ? Json(*number) : Json();
}

/// A key that was given as several columns is their cells, with slashes between.
Json json_of_tick(const RowKey& key, const Difference& difference) {
    const Moment& moment = key.moment;
    if (difference.has_compound_key) {
        return moment.text() + '/' + printable(key.entity);
    }
    if (moment.tick) {
        return *moment.tick;
    }
    return moment.position() ? Json(*moment.position()) : Json(moment.text());
}

/// JSON has no infinity, so the library writes a distance that is no number as null.
Json json_of_column(const ColumnDifference& column, const Difference& difference) {
    Json json = {{"name", column.name},
                 {"first_tick", json_of_tick(column.first, difference)},
                 {"rows", column.rows},
                 {"largest_error", column.largest.distance},
                 {"largest_error_tick", json_of_tick(column.largest_at, difference)},
                 {"largest_error_ulps", json_or_null(column.largest.ulps(column.binary64))},
                 {"binary64", column.binary64}};
    if (difference.has_entities) {
        json["first_entity"] = column.first.entity;
        json["largest_error_entity"] = column.largest_at.entity;
    }
    return json;
}

Json json_of_cause(const Cause& cause, const Difference& difference) {
    constexpr std::array kinds = {"rounding_noise",
                                  "divergence",
                                  "tick_shift",
                                  "zero_signs",
                                  "nan",
                                  "truncated",
                                  "swapped_columns",
                                  "negated_column",
                                  "too_few_digits",
                                  "hidden_state",
                                  "missing_entity",
                                  "wrapped_angle",
                                  "negated_quaternion",
                                  "extra_step",
                                  "step_order",
                                  "shifted_ids",
                                  "unnamed_entities",
                                  "wall_clock"};
    Json json = {{"kind", kinds.at(static_cast<std::size_t>(cause.kind))}, {"text", cause.text}};
    if (cause.at) {
        json["tick"] = json_of_tick(*cause.at, difference);
    }
    return json;
}

Json json_of_entity(const FirstDifference& first_difference, const Difference& difference) {
    Json json = {{"entity", first_difference.key.entity},
                 {"first_tick", json_of_tick(first_difference.key, difference)}};
    if (difference.has_phases) {
        json["phase"] = first_difference.key.phase;
    }
    if (first_difference.only_in) {
        json["only_in"] = side_names.at(*first_difference.only_in);
    } else {
        json["column"] = first_difference.column;
        json["error"] = first_difference.severity >= 0 ? Json(first_difference.severity) : Json();
    }
    return json;
}

/// Without entities, they are in the order of the header.
std::vector<CellDifference> first_cells_of(const Difference& difference) {
    if (difference.has_entities) {
        return difference.first_cells;
    }
    std::vector<CellDifference> cells;
    for (const ColumnDifference& column : difference.columns) {
        if (column.first.moment == difference.first_differences.front().key.moment) {
            cells.emplace_back(column.first_cell).binary64 = column.binary64;
        }
    }
    return cells;
}

Json json_of_first(const Difference& difference) {
    const FirstDifference& first_difference = difference.first_differences.front();
    Json first = {{"tick", json_of_tick(first_difference.key, difference)}};
    if (difference.has_entities) {
        first["entity"] = first_difference.key.entity;
    }
    if (difference.has_phases) {
        first["phase"] = first_difference.key.phase;
    }
    if (first_difference.only_in) {
        first["only_in"] = side_names.at(*first_difference.only_in);
    }
    for (const char* list : {"columns", "a", "b", "distance", "ulps"}) {
        first[list] = Json::array();
    }
    for (const CellDifference& cell : first_cells_of(difference)) {
        first["columns"].push_back(cell.column);
        first["a"].push_back(cell.values[0]);
        first["b"].push_back(cell.values[1]);
        first["distance"].push_back(cell.gap.distance);
        first["ulps"].push_back(json_or_null(cell.gap.ulps(cell.binary64)));
    }
    return first;
}

template <class Item>
Json json_of_each(const std::vector<Item>& items,
                  Json (*json_of_item)(const Item&, const Difference&),
                  const Difference& difference) {
    Json list = Json::array();
    for (const Item& item : items) {
        list.push_back(json_of_item(item, difference));
    }
    return list;
}

Json json_of_difference(const Difference& difference) {
    Json json;
    json["equal"] = difference.equal() && difference.reservation.empty();
    json["rows"] = difference.shared_rows;
    json["differing_rows"] = difference.differing_rows;
    json["tolerated_cells"] = difference.tolerated_cells;
    if (!difference.first_differences.empty()) {
        json["first"] = json_of_first(difference);
    }
    if (difference.has_entities) {
        json["ticks"] = difference.shared_ticks;
        json["differing_ticks"] = difference.differing_ticks;
        json["entities"] = json_of_each(difference.first_differences, json_of_entity, difference);
    }
    json["columns"] = json_of_each(difference.columns, json_of_column, difference);
    json["causes"] = json_of_each(difference.causes, json_of_cause, difference);
    for (std::size_t side = 0; side < 2; ++side) {
        const Surplus& surplus = difference.only_in[side];
        Json& only = json[side == 0 ? "only_in_a" : "only_in_b"];
        only["columns"] = surplus.columns;
        only["rows"] = surplus.rows;
        if (surplus.rows > 0) {
            only["first_tick"] = json_of_tick(surplus.first, difference);
        }
    }
    return json;
}

/// The difference that a vote shows. With more than two traces, also its two names and the
/// outliers.
Json json_of_vote(const Vote& vote) {
    Json json = json_of_difference(vote.difference);
    if (vote.names.size() > 2) {
        json["a"] = vote.names[vote.shown[0]];
        json["b"] = vote.names[vote.shown[1]];
        json["outliers"] = Json::array();
        for (const Outlier& outlier : vote.outliers) {
            json["outliers"].push_back(vote.names[outlier.peer]);
        }
    }
    return json;
}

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
    if (!violation.phase.empty()) {
        json["phase"] = violation.phase;
    }
    for (const auto& [text, value] : violation.parts) {
        json["parts"][text] = value;
    }
    return json;
}

Json json_of_doubts(std::span<const Warning> warnings) {
    Json list = Json::array();
    for (const Warning& warning : warnings) {
        if (warning.doubt) {
            list.push_back({{"name", info_of(*warning.doubt).name}, {"text", warning.text()}});
        }
    }
    return list;
}

std::string text_with_doubts(Json json, std::span<const Warning> doubts) {
    json["doubts"] = json_of_doubts(doubts);
    return json_text(json);
}

Json json_of(const CheckResult& result, const std::string& name_key) {
    constexpr std::array verdicts = {"passed", "updated", "doubted", "failed", "error"};
    constexpr std::array reasons = {"none",        "differs",   "expectation", "crashed",
                                    "did_not_run", "no_golden", "unsteady",    "doubt"};
    Json json = {{name_key, result.replay.generic_string()},
                 {"verdict", verdicts.at(static_cast<std::size_t>(result.verdict))},
                 {"reason", reasons.at(static_cast<std::size_t>(result.reason))},
                 {"detail", result.detail},
                 {"warnings", Json::array()},
                 {"doubts", json_of_doubts(result.warnings)}};
    for (const Warning& warning : result.warnings) {
        if (!warning.doubt) {
            json["warnings"].push_back(warning.text());
        }
    }
    if (result.difference) {
        json["diff"] = json_of_difference(*result.difference);
    }
    for (const Violation& violation : result.violations) {
        json["violations"].push_back(json_of(violation));
    }
    for (const Measure& measure : result.measures) {
        json["measures"][measure.name] = json_of(measure.value);
    }
    for (const Measure& measure : result.measures_before) {
        json["measures_before"][measure.name] = json_of(measure.value);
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

std::string to_json(const Vote& vote, std::span<const Warning> doubts) {
    return text_with_doubts(json_of_vote(vote), doubts);
}

std::string to_json(const Review& review, std::span<const std::filesystem::path> orphans) {
    const std::string noun(review.noun);
    Json json;
    json["ok"] = review.is_good();
    json[noun + 's'] = json["groups"] = json["orphans"] = Json::array();
    std::vector<Warning> doubts;
    for (const CheckResult& result : review.results) {
        doubts.insert(doubts.end(), result.warnings.begin(), result.warnings.end());
        json[noun + 's'].push_back(json_of(result, noun));
    }
    for (const Group& group : review.groups) {
        Json entry = {{"title", title_of(group, review)}};
        for (const CheckResult* member : group.members) {
            entry[noun + 's'].push_back(member->replay.generic_string());
        }
        json["groups"].push_back(std::move(entry));
    }
    if (!review.advice.empty()) {
        json["advice"] = review.advice;
    }
    for (const std::filesystem::path& orphan : orphans) {
        json["orphans"].push_back(orphan.generic_string());
    }
    return text_with_doubts(std::move(json), doubts);
}

std::string to_json(const SyncResult& result, std::span<const Warning> doubts) {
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
    return text_with_doubts(std::move(json), doubts);
}

std::string to_json(const Sweep& sweep, std::span<const Warning> doubts) {
    Json json = {{"ok", sweep.holds() && doubts.empty()},
                 {"rows", Json::array()},
                 {"spreads", Json::array()}};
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
    return text_with_doubts(std::move(json), doubts);
}

std::string to_json(const FuzzReport& report, bool has_goal, std::span<const Warning> doubts) {
    Json json = {{has_goal ? "reached" : "failed", report.replay.has_value()},
                 {"seed", report.seed},
                 {"runs", report.runs},
                 {"controls", report.controls},
                 {"places", report.places},
                 {"late_places", report.late_places}};
    if (report.levels.size() == 1 && !report.levels.front().rules.position.empty()) {
        for (const double times : {1, 2, 4}) {
            const SeenLevel& level = report.levels.front();
            json["coverage"].push_back(
                {{"width", level.rules.cell * times}, {"cells", level.cells_from_above(times)}});
        }
    }
    json["findings"] = Json::array();
    for (const ListedFinding& finding : report.findings) {
        Json& entry = json["findings"].emplace_back(Json{{"failure", finding.failure.summary}});
        if (!finding.positions.empty()) {
            const std::size_t parts = report.levels[finding.level].rules.position.size();
            entry["position"] = std::span(finding.positions.front().data(), parts);
        }
        entry["replay"] = finding.replay;
    }
    for (const Closeness& closest : report.closest) {
        json["closest"].push_back({{"rule", closest.text}, {"margin", closest.margin}});
    }
    if (report.replay) {
        add_replay(json, *report.replay);
    }
    if (has_goal) {
        json.erase("failure");
        json.erase("findings");
    }
    return text_with_doubts(std::move(json), doubts);
}

std::string to_json(const SmallReplay& replay, std::span<const Warning> doubts) {
    Json json = {{"failed", true}};
    add_replay(json, replay);
    return text_with_doubts(std::move(json), doubts);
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
