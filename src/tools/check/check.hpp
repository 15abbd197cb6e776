// Running one replay against its golden trace and its expectations.
#pragma once

#include <functional>
#include <memory>

#include "playback/playback.hpp"
#include "run/criteria/checked_run.hpp"
#include "tools/check/suite.hpp"
#include "verify/diff/diff.hpp"

namespace ticktape {

enum class Verdict : std::uint8_t {
    passed,
    updated,  ///< The golden was written.
    doubted,  ///< Nothing failed, but the result may not be about what was asked.
    failed,  ///< The trace differs, an expectation is broken, or there is nothing to check against.
    broken,  ///< Bad input kept the check from running.
};

struct CheckResult {
    std::filesystem::path replay;
    Verdict verdict = Verdict::broken;
    std::string summary;                   ///< One line, without its end; empty for a pass.
    std::string detail;                    ///< Lines that end with LF; empty for a pass.
    std::vector<Warning> warnings;         ///< The doubts among them are in `detail` too.
    std::optional<Difference> difference;  ///< Only if there is one.
    std::vector<Violation> violations;
    std::vector<Measure> measures;
    double seconds = 0;
    bool has_crashed = false;  ///< Whether an outside program did wrong, whatever its trace says.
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
    bool is_suite_in_doubt = false;  ///< If so, no golden is written.
    bool is_alone = false;  ///< Whether the suite has just one replay, in all of its shards.
    std::shared_ptr<SceneCache> scenes = std::make_shared<SceneCache>();
    ProgramPool* pool =
        nullptr;  ///< Optional: where an outside program stays alive between replays.
};

/// Reads a replay, with the flags of `options`. Throws Error.
ScenarioDraft load_replay(const std::filesystem::path& replay, const CheckOptions& options);

/// What the first play of a replay has shown.
struct FirstPlay {
    CheckResult result;

    /// Set if the result is not final, since an outside program has to play the replay again. It
    /// waits for the clock's next second, so call it only once all other replays have had their
    /// turn.
    std::function<CheckResult()> play_again{};
};

/// Does not throw Error: bad input is a verdict too. Many may run at once. `options` must outlive
/// the result.
FirstPlay check_replay(const SuiteEntry& entry, const CheckOptions& options);

/// The result for a doubt that is about no one replay.
CheckResult result_of_doubt(const Warning& doubt);

/// Ends the processes of `pool`. Returns a result only if that shows a fault.
std::optional<CheckResult> check_last_runs(ProgramPool& pool, const Warn& warn);

}  // namespace ticktape
