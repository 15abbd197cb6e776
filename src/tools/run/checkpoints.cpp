#include "tools/run/checkpoints.hpp"

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string_view>

#include <fmt/format.h>

#include <ticktape/error.hpp>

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

}  // namespace ticktape
