// What `--json` prints: one object and a line end. It is all here because the library is slow to
// compile.
#pragma once

#include "check/check.hpp"
#include "measure/baseline.hpp"

namespace ticktape {

std::string to_json(const Difference& difference);
std::string to_json(std::span<const CheckResult> results,
                    std::span<const std::filesystem::path> orphans);
std::string to_json(std::span<const Measurement> measurements);
std::string to_json(const ModelType& model);
std::string to_json(std::span<const ModelType> models);

/// Reads back what `to_json` wrote of measurements. Throws Error.
std::vector<BaselineEntry> baseline_from_json(InputFile file);

}  // namespace ticktape
