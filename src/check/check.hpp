// Running replays against their golden traces.
#pragma once

#include <ticktape/model/model.hpp>

#include "diff/diff.hpp"
#include "run/scenario.hpp"

namespace ticktape {

enum class Verdict : std::uint8_t {
    passed,
    updated,  ///< The golden was written.
    failed,   ///< The trace differs, or there is no golden.
    broken,   ///< Bad input kept the check from running.
};

struct CheckResult {
    std::filesystem::path replay;
    Verdict verdict = Verdict::broken;
    std::string detail;  ///< For people, in lines that end with LF; empty for a pass.
    std::optional<Difference> difference;
};

struct CheckOptions {
    bool update = false;
    std::vector<Override> overrides;
};

/// The replays that `paths` name or hold, sorted. Throws Error if one of the paths has none.
std::vector<std::filesystem::path> find_replays(std::span<const std::string> paths);

/// Does not throw Error: bad input is a verdict too.
CheckResult check_replay(const std::filesystem::path& replay, const CheckOptions& options,
                         std::span<const ModelType> models, const Warn& warn);

}  // namespace ticktape
