// What `run` does: one run, into a trace, a pattern and snapshots.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>

#include "run/loop/subject.hpp"
#include "tools/run/checkpoints.hpp"

namespace ticktape {

struct RunRequest {
    std::filesystem::path file;  ///< A replay, a recording, a pattern or a snapshot.
    std::span<const Override> overrides;
    std::filesystem::path trace = "-";  ///< Its extension chooses the format.
    std::filesystem::path last_grid;    ///< Empty if that is not wanted.
    SnapshotPlan snapshots;
    /// Opens the trace if it is `-`.
    std::function<std::unique_ptr<Sink>()> open_stdout;
};

/// Returns how an `until` came out. All that can fail early does so before the run, which may be
/// long. Throws Error and ProgramFailure.
std::optional<GoalOutcome> run_to_files(const RunRequest& request,
                                        std::span<const ModelType> models, const RunHooks& hooks);

}  // namespace ticktape
