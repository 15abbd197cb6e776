#include "tools/bench/baseline.hpp"

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/io/csv.hpp"
#include "base/io/json_text.hpp"
#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

constexpr std::string_view baseline_remedy = "give a file that `ticktape bench` wrote";

using SavedFields = std::map<std::string, std::string>;

BaselineEntry read_baseline_entry(const SavedFields& fields) {
    const auto field = [&fields](const std::string& name) {
        if (!fields.contains(name)) {
            throw Error("there is no field " + quote(name), baseline_remedy);
        }
        return fields.at(name);
    };
    BaselineEntry entry{field("work"),
                        field("engine"),
                        read_count(field("ticks"), "ticks"),
                        field("hash"),
                        read_finite<double>(field("median_seconds"), "median_seconds"),
                        std::nullopt,
                        fields.contains("held_to") ? field("held_to") : ""};
    if (fields.contains("trace")) {
        entry.trace = field("trace");
    }
    if (entry.median_seconds <= 0) {
        throw Error("median_seconds is not above 0", "save the baseline again");
    }
    return entry;
}

std::vector<BaselineEntry> baseline_from_csv(InputFile file) {
    CsvReader csv(
        std::move(file),
        [](std::string_view name) { return equal_ignoring_case(name, "median_seconds"); },
        "median_seconds");
    std::vector<BaselineEntry> entries;
    while (csv.next_row()) {
        SavedFields fields;
        std::string scratch;
        for (std::size_t i = 0; i < csv.header().size(); ++i) {
            fields[to_lower(csv.header()[i])] = csv.cells()[i];
        }
        fields["median_seconds"] =
            std::string(csv.with_decimal_point(fields["median_seconds"], scratch));
        entries.push_back(
            blame(csv.file().location(), [&] { return read_baseline_entry(fields); }));
    }
    return entries;
}

std::string field_text(const Json& value) {
    if (value.is_string()) {
        return value.get<std::string>();
    }
    return value.is_null() ? "" : value.dump();
}

Json field_json(const RecordField& field) {
    if (field.text.empty()) {
        return nullptr;
    }
    return field.is_number ? Json::parse(field.text) : Json(field.text);
}

std::vector<BaselineEntry> baseline_from_json(InputFile file) {
    try {
        const Json json = Json::parse(file.peek_all());
        std::vector<BaselineEntry> entries;
        for (const Json& result : json.at("results")) {
            SavedFields fields;
            for (const auto& item : result.items()) {
                fields[item.key()] = field_text(item.value());
            }
            entries.push_back(blame(file.whole(), [&] { return read_baseline_entry(fields); }));
        }
        return entries;
    } catch (const Json::exception& error) {
        throw Error(file.whole(), json_fault(error.what()), baseline_remedy);
    }
}
}  // namespace

std::string to_csv(std::span<const Measurement> measurements) {
    std::string header;
    std::string rows;
    for (const Measurement& measurement : measurements) {
        header.clear();
        for (const RecordField& field : record_of(measurement)) {
            header.append(field.name) += ',';
            rows.append(csv_cell(field.text)) += ',';
        }
        header.back() = rows.back() = '\n';
    }
    return header + rows;
}

std::string to_json(std::span<const Measurement> measurements) {
    Json json;
    for (const Measurement& measurement : measurements) {
        Json entry;
        for (const RecordField& field : record_of(measurement)) {
            entry[field.name] = field_json(field);
        }
        json["results"].push_back(entry);
    }
    return json_text(json);
}

std::vector<BaselineEntry> read_baseline(InputFile file) {
    constexpr std::size_t room_for_blanks = 100;
    if (trim(file.peek(room_for_blanks)).starts_with('{')) {
        return baseline_from_json(std::move(file));
    }
    return baseline_from_csv(std::move(file));
}

double slowdown_percent(const Measurement& measurement, std::span<const BaselineEntry> baseline) {
    const auto entry =
        std::find_if(baseline.begin(), baseline.end(), [&](const BaselineEntry& old) {
            return old.work == measurement.work &&
                   equal_ignoring_case(old.engine, measurement.engine) &&
                   equal_ignoring_case(old.held_to, measurement.held_to()) &&
                   old.ticks == measurement.ticks;
        });
    const std::string what = fmt::format(
        "{} of {}{}{}", count_of(measurement.ticks, "tick"), quote(measurement.work),
        measurement.engine.empty() ? "" : " on engine ", measurement.full_engine_name());
    if (entry == baseline.end()) {
        throw Error("the baseline has no entry for " + what,
                    "pass the --ticks, --engine and --vectors that it was saved with, or save one "
                    "with -o");
    }
    if (!equal_ignoring_case(entry->hash, spelled(measurement.hash))) {
        throw Error(
            fmt::format("{} ended with another hash then, so the work is not the same", what),
            "check the inputs, or save the baseline again");
    }
    if (entry->trace && *entry->trace != measurement.trace) {
        throw Error(fmt::format("{} was timed with {}, and now with {}", what, quote(*entry->trace),
                                quote(measurement.trace)),
                    "pass the same --every, --from and --columns, or save the baseline again");
    }
    return 100 * (measurement.median_seconds() / entry->median_seconds - 1);
}

}  // namespace ticktape
