// Saving snapshots in the course of a run, and a trace file that survives the run's death.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "run/loop/model_subject.hpp"
#include "sim/snapshot/header.hpp"
#include "table/table_writer.hpp"

namespace ticktape {

/// A trace that a resumed run can continue. Each snapshot records how much of it was written, so a
/// resumed run cuts it back to there and goes on. Everything throws Error.
class PartialTrace final : public Sink {
public:
    /// `saved` and `tick` are from the snapshot that the run resumes; empty and 0 for a new run. If
    /// the trace `outlasts_crash`, its rows go to NAME.partial, and become NAME at `finish`.
    PartialTrace(std::filesystem::path path, Digest shape, const TraceProgress& saved,
                 std::uint64_t tick, bool outlasts_crash);
    PartialTrace(const PartialTrace&) = delete;
    PartialTrace& operator=(const PartialTrace&) = delete;
    ~PartialTrace() override;

    /// NAME.partial.
    static std::filesystem::path partial_path_of(const std::filesystem::path& path) {
        return path.string() + ".partial";
    }

    /// Whether it holds the trace's start already.
    [[nodiscard]] bool continues() const { return continues_; }

    void write(std::string_view bytes) override;

    /// Says how much is written, once NAME.partial has it on disk.
    TraceProgress secure();

    void finish() override;

private:
    void lock_partial(const TraceProgress& saved);

    std::filesystem::path path_;
    std::filesystem::path partial_path_;
    FileHandle lock_;  ///< Null if NAME.partial is not used.
    std::unique_ptr<Sink> rows_;
    TraceProgress progress_;
    bool continues_ = false;
    bool is_needed_ = false;  ///< Whether a snapshot counts on NAME.partial.
};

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
    void save();

    ModelSubject& model_;
    const SnapshotPlan& plan_;
    const FilesInUse& files_;
    RowWriter& rows_;
    PartialTrace* partial_;
};

}  // namespace ticktape
