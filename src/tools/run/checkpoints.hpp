// Saving snapshots in the course of a run.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>

#include "run/loop/model_subject.hpp"
#include "table/table_writer.hpp"
#include "tools/run/partial_trace.hpp"

namespace ticktape {

/// Which ticks are saved. With neither `ticks` nor `every`, the last tick is saved.
struct SnapshotPlan {
    std::string path;  ///< `{tick}` in it stands for the tick. Empty for no snapshots.
    std::set<std::uint64_t> ticks;
    std::optional<std::uint64_t> every;
};

/// Throws Error if the plan makes no sense, alone or beside a trace in that format.
void validate(const SnapshotPlan& plan, const TableFormat& trace);

/// Throws Error if a name that is known ahead is that of one of `files`, or cannot be written.
void require_writable(const SnapshotPlan& plan, const FilesInUse& files);

/// All rows before a snapshot's tick are written before the snapshot appears. The functions throw
/// Error.
class Checkpointer final : public Watcher {
public:
    /// `partial` is the sink of `rows`, or null. No snapshot replaces one of `files`. All must
    /// outlive the checkpointer.
    Checkpointer(ModelSubject& model, const SnapshotPlan& plan, const FilesInUse& files,
                 RowWriter& rows, PartialTrace* partial);

    [[nodiscard]] std::uint64_t next_tick(std::uint64_t tick) const override;
    void see(std::uint64_t tick) override;
    void finish(std::uint64_t tick) override;

private:
    void save(const TraceProgress& progress);

    ModelSubject& model_;
    const SnapshotPlan& plan_;
    const FilesInUse& files_;
    RowWriter& rows_;
    PartialTrace* partial_;
};

}  // namespace ticktape
