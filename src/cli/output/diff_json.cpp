#include "cli/output/diff_json.hpp"

#include <array>

#include "base/text.hpp"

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
    constexpr std::array kinds = {
        "rounding_noise", "divergence",      "tick_shift",        "zero_signs",     "nan",
        "truncated",      "swapped_columns", "negated_column",    "too_few_digits", "hidden_state",
        "missing_entity", "wrapped_angle",   "negated_quaternion"};
    Json json = {{"kind", kinds.at(static_cast<std::size_t>(cause.kind))}, {"text", cause.text}};
    if (cause.at) {
        json["tick"] = json_of_tick(*cause.at, difference);
    }
    return json;
}

Json json_of_parting(const Parting& parting, const Difference& difference) {
    Json json = {{"entity", parting.key.entity},
                 {"first_tick", json_of_tick(parting.key, difference)}};
    if (parting.only_in) {
        json["only_in"] = side_names.at(*parting.only_in);
    } else {
        json["column"] = parting.column;
        json["error"] = parting.severity >= 0 ? Json(parting.severity) : Json();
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
        if (column.first.moment == difference.partings.front().key.moment) {
            cells.emplace_back(column.first_cell).binary64 = column.binary64;
        }
    }
    return cells;
}

Json json_of_first(const Difference& difference) {
    const Parting& parting = difference.partings.front();
    Json first = {{"tick", json_of_tick(parting.key, difference)}};
    if (difference.has_entities) {
        first["entity"] = parting.key.entity;
    }
    if (parting.only_in) {
        first["only_in"] = side_names.at(*parting.only_in);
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

}  // namespace

Json json_of_difference(const Difference& difference) {
    Json json;
    json["equal"] = difference.equal();
    json["rows"] = difference.shared_rows;
    json["differing_rows"] = difference.differing_rows;
    json["tolerated_cells"] = difference.tolerated_cells;
    if (!difference.partings.empty()) {
        json["first"] = json_of_first(difference);
    }
    if (difference.has_entities) {
        json["ticks"] = difference.shared_ticks;
        json["differing_ticks"] = difference.differing_ticks;
        json["entities"] = json_of_each(difference.partings, json_of_parting, difference);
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

}  // namespace ticktape
