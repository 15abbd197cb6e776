// Holding measurements to earlier ones.
#pragma once

#include "tools/bench/measure.hpp"

namespace ticktape {

struct BaselineEntry {
    std::string work;
    std::string engine;
    std::uint64_t ticks = 0;
    std::string hash;
    double median_seconds = 0;
};

/// `field` gives the text of a saved field by its name. Throws Error.
BaselineEntry read_baseline_entry(const std::function<std::string(const char* name)>& field);

std::string to_csv(std::span<const Measurement> measurements);

/// Reads back what `to_csv` wrote. Throws Error.
std::vector<BaselineEntry> baseline_from_csv(InputFile file);

/// By how many percent the measurement took longer than the baseline's entry for the same work,
/// engine and ticks. Throws Error if there is none, or if it ended in another state.
double slowdown_percent(const Measurement& measurement, std::span<const BaselineEntry> baseline);

}  // namespace ticktape
