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

/// Whether the file starts with the bytes that `progress` describes. `copy` gets them, if given.
bool starts_with_progress(const fs::path& path, const TraceProgress& progress, Sink* copy) {
    if (!fs::is_regular_file(path)) {
        return false;
    }
    InputFile file(path);
    std::uint64_t crc = 0;
    for (std::uint64_t left = progress.bytes; left > 0;) {
        const std::string_view bytes = file.peek(1).substr(0, left);
        if (bytes.empty()) {
            return false;
        }
        crc = extend_crc(crc, bytes);
        if (copy != nullptr) {
            copy->write(bytes);
        }
        left -= bytes.size();
        file.skip(bytes.size(), 0);
    }
    return crc == progress.crc;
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
    files.require_unused(plan.path);
    for (const std::uint64_t tick : plan.ticks) {
        files.require_unused(snapshot_name(plan.path, tick));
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
        // The trace has no row for this tick yet, so it could be continued from here.
        rows_.flush();
        save(partial_ != nullptr ? partial_->secure() : TraceProgress{});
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
        save({});
    }
}

void Checkpointer::save(const TraceProgress& progress) {
    const std::string path = snapshot_name(plan_.path, model_.tick());
    files_.require_unused(path);
    const std::unique_ptr<Sink> file = open_output(path, Durability::synced);
    model_.save(*file, progress);
    file->finish();
}

PartialTrace::PartialTrace(fs::path path, Digest shape, const TraceProgress& saved)
    : path_(std::move(path)), partial_path_(partial_path_of(path_)), progress_{0, 0, shape} {
    open_output(path_);  // A file that cannot be written should not cost a long run.
    lock_ = lock_file(partial_path_);
    if (!lock_) {
        throw Error({partial_path_.string()}, "another run is writing this trace",
                    "wait for it, or write to another file");
    }
    const auto has_rows = [this] { return fs::file_size(partial_path_) > 0; };
    if (saved.bytes == 0 && has_rows()) {
        throw Error({partial_path_.string()}, "this holds the rows of a run that did not finish",
                    "pass --resume with that run's snapshot, or remove this file to start again");
    }

    // The run may have died after it had put the whole trace in place.
    if (saved.bytes > 0 && !has_rows() && saved.shape == shape &&
        starts_with_progress(path_, saved, nullptr)) {
        starts_with_progress(path_, saved, open_log(partial_path_, 0).get());
    }
    continues_ = has_rows();
    if (continues_ &&
        (saved.shape != shape || !starts_with_progress(partial_path_, saved, nullptr))) {
        throw Error({partial_path_.string()},
                    saved.shape != shape ? "the snapshot's run wrote other rows or columns"
                                         : "this is not the trace that the snapshot's run wrote",
                    "resume with the same flags, or write to another file");
    }
    if (continues_) {
        progress_ = saved;
    }
    partial_ = open_log(partial_path_, progress_.bytes, Durability::synced);
}

PartialTrace::~PartialTrace() {
    partial_.reset();
    lock_.reset();
    if (is_finished_ || progress_.bytes == 0) {
        std::error_code ignored;
        fs::remove(partial_path_, ignored);
    }
}

void PartialTrace::write(std::string_view bytes) {
    partial_->write(bytes);
    progress_.bytes += bytes.size();
    progress_.crc = extend_crc(progress_.crc, bytes);
}

TraceProgress PartialTrace::secure() {
    partial_->finish();
    return progress_;
}

void PartialTrace::finish() {
    partial_.reset();
    const std::unique_ptr<Sink> whole = open_output(path_, Durability::synced);
    copy_stream(*file_source(partial_path_), *whole);
    whole->finish();
    is_finished_ = true;
}

}  // namespace ticktape
