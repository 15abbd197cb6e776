// Comparing measurements with earlier ones.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tools/bench/measure.hpp"

namespace ticktape {

struct BaselineEntry {
    std::string work;
    std::string engine;
    std::uint64_t ticks = 0;
    std::string hash;
    double median_seconds = 0;
    std::optional<std::string> trace;  ///< Format 1 does not say.
    std::string held_to;               ///< The instruction set, if one was asked for.
};

std::string to_csv(std::span<const Measurement> measurements);
std::string to_json(std::span<const Measurement> measurements);

/// Reads back what `to_csv` or `to_json` wrote. Throws Error.
std::vector<BaselineEntry> read_baseline(InputFile file);

/// By how many percent the measurement took longer than the baseline's entry for the same work,
/// engine, held vectors and ticks. Throws Error if there is none, or if it ended in another state.
double slowdown_percent(const Measurement& measurement, std::span<const BaselineEntry> baseline);

}  // namespace ticktape
