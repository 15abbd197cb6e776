// What `check` does: many replays side by side.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "tools/check/check.hpp"

namespace ticktape {

struct SuiteRequest {
    std::span<const std::string> paths;    ///< Replays and folders.
    std::span<const std::string> filters;  ///< Globs.
    Shard shard;
    std::uint32_t jobs = 1;
    bool reuses_processes = false;  ///< Whether an outside program may play many replays.
    CheckOptions options;

    /// The reports that the caller will write; each may be empty. None may replace an input.
    std::filesystem::path junit;
    std::filesystem::path report;
    std::filesystem::path markdown;

    Warn warn;                        ///< For what is about no one replay.
    std::span<const Warning> doubts;  ///< Those that the flags have raised.
};

struct SuiteResult {
    std::vector<CheckResult> results;
    std::vector<std::filesystem::path> orphans;  ///< Goldens that no replay uses.
};

/// `announce` gets each result as soon as those before it are in. Replays that a program has to
/// play again come after the others, and then the doubts about the suite. Throws Error.
SuiteResult check_suite(const SuiteRequest& request,
                        const std::function<void(const CheckResult&)>& announce);

}  // namespace ticktape
