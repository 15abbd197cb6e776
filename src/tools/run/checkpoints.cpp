#include "tools/run/checkpoints.hpp"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string_view>
#include <system_error>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/io/gzip.hpp"
#include "base/io/output_file.hpp"
#include "run/scenario/file_kind.hpp"

namespace ticktape {
namespace {

constexpr std::string_view tick_placeholder = "{tick}";

std::string snapshot_name(std::string path, std::uint64_t tick) {
    if (const std::size_t at = path.find(tick_placeholder); at != std::string::npos) {
        path.replace(at, tick_placeholder.size(), std::to_string(tick));
    }
    return path;
}

namespace fs = std::filesystem;

/// The part of the file before the rows of `tick`, if it starts with the bytes that `saved`
/// describes. A snapshot at the end of a run counts the rows of its own tick among those.
std::optional<TraceProgress> rows_before(const fs::path& path, const TraceProgress& saved,
                                         std::uint64_t tick) {
    if (!fs::is_regular_file(path)) {
        return std::nullopt;
    }
    InputFile file(path);
    TraceProgress read{0, 0, saved.shape};
    std::optional<TraceProgress> before;
    const std::string own_tick = std::to_string(tick);
    for (std::optional<std::string_view> line;
         read.bytes < saved.bytes && (line = file.next_line());) {
        if (!before && line->substr(0, line->find(',')) == own_tick) {
            before = read;
        }
        read.bytes += line->size() + 1;
        read.crc = extend_crc(extend_crc(read.crc, *line), "\n");
    }
    if (read.bytes != saved.bytes || read.crc != saved.crc) {
        return std::nullopt;
    }
    return before.value_or(read);
}

void require_snapshot_name(const std::string& path, const FilesInUse& files) {
    files.require_unused(path);
    require_replaceable(path, FileKind::snapshot);
}

}  // namespace

void validate(const SnapshotPlan& plan, const TableFormat& trace) {
    if (plan.path.empty() && (plan.every || !plan.ticks.empty())) {
        throw Error("no file is named for the snapshots", "pass --snapshot FILE");
    }
    if (plan.ticks.size() > 1 && plan.path.find(tick_placeholder) == std::string::npos) {
        throw Error({"--snapshot"}, "each snapshot would replace the one before",
                    "put {tick} into the name");
    }
    if (plan.path == "-" || (trace.is_waveform && !plan.path.empty())) {
        throw Error({"--snapshot"}, "a snapshot needs a file of its own, beside a CSV trace",
                    "name one");
    }
}

void require_writable(const SnapshotPlan& plan, const FilesInUse& files) {
    require_snapshot_name(plan.path, files);
    for (const std::uint64_t tick : plan.ticks) {
        require_snapshot_name(snapshot_name(plan.path, tick), files);
    }
    const bool has_one_name = plan.path.find(tick_placeholder) == std::string::npos;
    if (!plan.path.empty() && has_one_name && !is_stream(plan.path)) {
        open_output(plan.path);
    }
}

Checkpointer::Checkpointer(ModelSubject& model, const SnapshotPlan& plan, const FilesInUse& files,
                           RowWriter& rows, PartialTrace* partial)
    : model_(model), plan_(plan), files_(files), rows_(rows), partial_(partial) {
    if (!plan.ticks.empty() && *plan.ticks.rbegin() < model.tick()) {
        throw Error({"--snapshot-at"},
                    fmt::format("the run resumes at tick {}, after tick {}", model.tick(),
                                *plan.ticks.rbegin()),
                    "name a later tick");
    }
    model.expect_snapshots();
}

std::uint64_t Checkpointer::next_tick(std::uint64_t tick) const {
    const auto named = plan_.ticks.upper_bound(tick);
    return std::min(named != plan_.ticks.end() ? *named : forever,
                    plan_.every ? tick - tick % *plan_.every + *plan_.every : forever);
}

void Checkpointer::see(std::uint64_t tick) {
    if (plan_.ticks.contains(tick) || (plan_.every && tick % *plan_.every == 0)) {
        save();
    }
}

void Checkpointer::finish(std::uint64_t tick) {
    rows_.flush();
    if (!plan_.ticks.empty() && *plan_.ticks.rbegin() > tick) {
        throw Error(
            {"--snapshot-at"},
            fmt::format("the run ends at tick {}, before tick {}", tick, *plan_.ticks.rbegin()),
            "name an earlier tick, or pass --ticks");
    }
    if (plan_.ticks.empty() && !plan_.every) {
        save();
    }
}

void Checkpointer::save() {
    rows_.flush();
    const TraceProgress progress = partial_ != nullptr ? partial_->secure() : TraceProgress{};
    const std::string path = snapshot_name(plan_.path, model_.tick());
    require_snapshot_name(path, files_);
    const std::unique_ptr<Sink> file = open_output(path, Durability::synced);
    model_.save(*file, progress);
    file->finish();
}

PartialTrace::PartialTrace(fs::path path, Digest shape, const TraceProgress& saved,
                           std::uint64_t tick, bool outlasts_crash)
    : path_(std::move(path)),
      partial_path_(partial_path_of(path_)),
      rows_(open_output(path_)),  // A file that cannot be written should not cost a long run.
      progress_{0, 0, shape} {
    if (outlasts_crash || (saved.bytes > 0 && exists(partial_path_))) {
        lock_partial(saved);
    }
    // Without NAME.partial, the snapshot's run has ended and put its whole trace in place.
    const std::optional<TraceProgress> kept =
        saved.shape == shape ? rows_before(is_needed_ ? partial_path_ : path_, saved, tick)
                             : std::nullopt;
    if (is_needed_ && !kept) {
        throw Error({partial_path_.string()},
                    saved.shape != shape ? "the snapshot's run wrote other rows or columns"
                                         : "this is not the trace that the snapshot's run wrote",
                    "resume with the same flags, or write to another file");
    }
    continues_ = kept.has_value();
    progress_ = kept.value_or(progress_);
    if (lock_) {
        rows_ = open_log(partial_path_, is_needed_ ? progress_.bytes : 0, Durability::synced);
    }
    if (continues_ && !is_needed_) {
        InputFile whole(path_);
        for (std::uint64_t left = progress_.bytes; left > 0 && !whole.peek(1).empty();) {
            const std::string_view bytes = whole.peek(1).substr(0, left);
            rows_->write(bytes);
            left -= bytes.size();
            whole.skip(bytes.size(), 0);
        }
    }
}

void PartialTrace::lock_partial(const TraceProgress& saved) {
    lock_ = lock_file(partial_path_);
    if (!lock_) {
        throw Error({partial_path_.string()}, "another run is writing this trace",
                    "wait for it, or write to another file");
    }
    is_needed_ = fs::file_size(partial_path_) > 0;
    if (is_needed_ && saved.bytes == 0) {
        throw Error({partial_path_.string()}, "this holds the rows of a run that did not finish",
                    "pass --resume with that run's snapshot, or remove this file to start again");
    }
}

PartialTrace::~PartialTrace() {
    rows_.reset();
    if (lock_ && !is_needed_) {
        lock_.reset();
        std::error_code ignored;
        fs::remove(partial_path_, ignored);
    }
}

void PartialTrace::write(std::string_view bytes) {
    rows_->write(bytes);
    progress_.bytes += bytes.size();
    progress_.crc = extend_crc(progress_.crc, bytes);
}

TraceProgress PartialTrace::secure() {
    if (lock_) {
        rows_->finish();
        is_needed_ = true;
    }
    return progress_;
}

void PartialTrace::finish() {
    if (lock_) {
        rows_ = open_output(path_, Durability::synced);
        copy_stream(*file_source(partial_path_), *rows_);
    }
    rows_->finish();
    is_needed_ = false;
}

}  // namespace ticktape
