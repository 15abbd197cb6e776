// Running one replay against its golden trace and its expectations.
#pragma once

#include <functional>
#include <memory>

#include "playback/playback.hpp"
#include "review/check_result.hpp"
#include "run/criteria/checked_run.hpp"
#include "run/scenario/suite.hpp"
#include "verify/diff/diff.hpp"

namespace ticktape {

struct CheckOptions {
    std::span<const ModelType> models;
    std::vector<Override> overrides;
    DiffOptions comparison;  ///< Its tolerances come after a replay's own.
    std::string golden_set{};
    bool update = false;
    bool keeps_evidence = false;
    bool is_suite_in_doubt = false;  ///< If so, no golden is written.
    bool is_alone = false;  ///< Whether the suite has just one replay, in all of its shards.
    std::shared_ptr<SceneCache> scenes = std::make_shared<SceneCache>();
    ProgramPool* pool = nullptr;  ///< Optional: keeps an outside program alive between replays.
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

/// Ends the processes of `pool`. Returns a result only if that shows a fault.
std::optional<CheckResult> check_last_runs(ProgramPool& pool, const Warn& warn);

}  // namespace ticktape
