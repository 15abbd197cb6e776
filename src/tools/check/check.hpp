// Running one replay against its golden trace and its expectations.
#pragma once

#include <memory>

#include "playback/playback.hpp"
#include "run/criteria/checked_run.hpp"
#include "tools/check/suite.hpp"
#include "verify/diff/diff.hpp"

namespace ticktape {

enum class Verdict : std::uint8_t {
    passed,
    updated,  ///< The golden was written.
    failed,  ///< The trace differs, an expectation is broken, or there is nothing to check against.
    broken,  ///< Bad input kept the check from running.
};

struct CheckResult {
    std::filesystem::path replay;
    Verdict verdict = Verdict::broken;
    std::string summary;  ///< One line, without its end; empty for a pass.
    std::string detail;   ///< Lines that end with LF; empty for a pass.
    std::vector<std::string> warnings;
    std::optional<Difference> difference;  ///< Only if there is one.
    std::vector<Violation> violations;
    std::vector<Measure> measures;
    double seconds = 0;
    bool is_left_without_golden = false;  ///< By an update, since it has expectations.

    [[nodiscard]] bool ok() const {
        return verdict == Verdict::passed || verdict == Verdict::updated;
    }
};

struct CheckOptions {
    std::span<const ModelType> models;
    std::vector<Override> overrides;
    DiffOptions comparison;  ///< Its tolerances come after a replay's own.
    TraceSpace space{};      ///< For the report.
    bool update = false;
    bool is_alone = false;  ///< Whether the suite has just one replay, in all of its shards.
    std::shared_ptr<SceneCache> scenes = std::make_shared<SceneCache>();
    ProgramPool* pool =
        nullptr;  ///< Optional: where an outside program stays alive between replays.
};

/// Reads a replay, with the flags of `options`. Throws Error.
ScenarioDraft load_replay(const std::filesystem::path& replay, const CheckOptions& options);

/// Does not throw Error: bad input is a verdict too. Many may run at once.
CheckResult check_replay(const SuiteEntry& entry, const CheckOptions& options);

/// Ends the processes of `pool`. Returns a result only if that shows a fault.
std::optional<CheckResult> check_last_runs(ProgramPool& pool, const Warn& warn);

}  // namespace ticktape
