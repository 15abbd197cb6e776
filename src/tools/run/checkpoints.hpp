// Writing a trace with snapshots along the way.
#pragma once

#include <set>

#include "run/loop/model_subject.hpp"
#include "tools/run/partial_trace.hpp"

namespace ticktape {

/// With neither `ticks` nor `every`, the last tick is saved.
struct SnapshotPlan {
    std::string path;  ///< `{tick}` in it stands for the tick. Empty for no snapshots.
    std::set<std::uint64_t> ticks;
    std::optional<std::uint64_t> every;
};

/// Identifies the rows and columns that `runner` writes.
Digest shape_of_trace(const Runner& runner, const TraceShape& shape);

/// All rows before a snapshot's tick are in `sink` before the snapshot appears. `journal` is `sink`
/// itself, or null. Does not finish `sink`. Throws Error.
void write_trace_with_snapshots(Runner& runner, const SnapshotPlan& plan, Sink& sink,
                                PartialTrace* journal);

}  // namespace ticktape
