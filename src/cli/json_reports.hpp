// What `--json` prints: one object and a line end. It is all here because the library is slow to
// compile.
#pragma once

#include "tools/bench/baseline.hpp"
#include "tools/check/check.hpp"
#include "tools/search/shrink.hpp"
#include "tools/synctest/synctest.hpp"

namespace ticktape {

std::string to_json(const Difference& difference);
std::string to_json(std::span<const CheckResult> results,
                    std::span<const std::filesystem::path> orphans);
std::string to_json(std::span<const Measurement> measurements);
std::string to_json(const ModelType& model);
std::string to_json(std::span<const ModelType> models);

std::string to_json(const SyncResult& result);

struct FuzzSummary {
    std::uint64_t seed;
    std::uint64_t runs;
};

/// For `fuzz`, and without a summary for `shrink`. `shrunk` is null if nothing failed.
std::string to_json(std::optional<FuzzSummary> fuzzed, const Shrunk* shrunk,
                    const std::string& replay);

/// Reads back what `to_json` wrote of measurements. Throws Error.
std::vector<BaselineEntry> baseline_from_json(InputFile file);

}  // namespace ticktape
