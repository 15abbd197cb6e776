#include "tools/bench/baseline.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/io/csv.hpp"
#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"

namespace ticktape {

BaselineEntry read_baseline_entry(const std::function<std::string(const char*)>& field) {
    BaselineEntry entry{field("work"), field("engine"), read_count(field("ticks"), "ticks"),
                        field("hash"),
                        read_finite<double>(field("median_seconds"), "median_seconds")};
    if (entry.median_seconds <= 0) {
        throw Error("median_seconds is not above 0", "save the baseline again");
    }
    return entry;
}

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

std::vector<BaselineEntry> baseline_from_csv(InputFile file) {
    CsvReader csv(
        std::move(file),
        [](std::string_view name) { return equal_ignoring_case(name, "median_seconds"); },
        "median_seconds");
    const auto field = [&csv](const char* name) {
        for (std::size_t i = 0; i < csv.header().size(); ++i) {
            if (equal_ignoring_case(csv.header()[i], name)) {
                std::string scratch;
                const bool is_real = equal_ignoring_case(name, "median_seconds");
                return std::string(is_real ? csv.with_decimal_point(csv.cells()[i], scratch)
                                           : csv.cells()[i]);
            }
        }
        throw Error("there is no column " + quote(name), "give a file that `ticktape bench` wrote");
    };
    std::vector<BaselineEntry> entries;
    while (csv.next_row()) {
        entries.push_back(blame(csv.file().location(), [&] { return read_baseline_entry(field); }));
    }
    return entries;
}

double slowdown_percent(const Measurement& measurement, std::span<const BaselineEntry> baseline) {
    const auto entry =
        std::find_if(baseline.begin(), baseline.end(), [&](const BaselineEntry& old) {
            return old.work == measurement.work &&
                   equal_ignoring_case(old.engine, measurement.engine) &&
                   old.ticks == measurement.ticks;
        });
    const std::string what =
        fmt::format("{} of {}{}{}", count_of(measurement.ticks, "tick"), quote(measurement.work),
                    measurement.engine.empty() ? "" : " on engine ", measurement.engine);
    if (entry == baseline.end()) {
        throw Error("the baseline has no entry for " + what, "save one with -o");
    }
    if (!equal_ignoring_case(entry->hash, spelled(measurement.hash))) {
        throw Error(
            fmt::format("{} ended with another hash then, so the work is not the same", what),
            "check the inputs, or save the baseline again");
    }
    return 100 * (measurement.median_seconds() / entry->median_seconds - 1);
}

}  // namespace ticktape
