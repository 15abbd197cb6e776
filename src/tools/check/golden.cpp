#include "tools/check/golden.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/io/output_file.hpp"
#include "base/text.hpp"
#include "run/scenario/file_kind.hpp"
#include "run/scenario/replay_paths.hpp"
#include "sim/model/state_hash.hpp"
#include "table/files/tick_reader.hpp"
#include "table/table_writer.hpp"

namespace ticktape {
namespace {

namespace fs = std::filesystem;

bool is_sound_trace(const fs::path& path, const TableOptions& options) {
    try {
        outline_of(TraceSource(InputFile(path)), options);
        return true;
    } catch (const Error&) {
        return false;
    }
}

/// Whether cells can pass that are not the same.
bool is_lenient(const DiffOptions& options) {
    return !options.tolerance.exact() || !options.column_tolerances.empty() ||
           !options.ignored.empty() || !options.rotations.wraps.empty() ||
           !options.rotations.quaternions.empty() || options.precision == Precision::binary32;
}

}  // namespace

Golden::Golden(const Scenario& scenario, DiffOptions comparison)
    : scenario_(scenario),
      comparison_(std::move(comparison)),
      path_(golden_of(scenario.path, scenario.criteria.golden_set)),
      stored_(stored_golden_of(scenario.path, scenario.criteria.golden_set)),
      exists_(fs::exists(stored_)) {
    if (const fs::path owner = replay_of(path_);
        !scenario.criteria.golden_set.empty() && fs::exists(owner)) {
        throw Error({"--golden-set"},
                    fmt::format("{} is the golden of {}", path_.string(), owner.string()),
                    "give the set or that replay another name");
    }
}

RunPlan Golden::plan_to_draft() const {
    RunPlan plan = scenario_.plan;
    plan.columns.hashes_skipped_ticks = !scenario_.allowed.contains(Doubt::skipped_ticks);
    plan.columns.has_other_lines = !scenario_.allowed.contains(Doubt::other_lines);
    return plan;
}

RunPlan Golden::plan_to_compare() const {
    RunPlan plan = plan_to_draft();
    ColumnChoice& columns = plan.columns;
    columns.hashes_skipped_ticks = columns.hashes_skipped_ticks && exists_ && has_hash(stored_);
    const bool may_keep_text =
        columns.has_other_lines && exists_ && plan.subject.command && !columns.list;
    // A golden may be the program's own log.
    columns.has_other_lines =
        may_keep_text && (has_column(stored_, other_lines_name) ||
                          TraceSource(InputFile(stored_)).layout(comparison_.table).log);
    columns.golden_lacks_other_lines = may_keep_text && !columns.has_other_lines;
    return plan;
}

bool Golden::has_column(const fs::path& trace, std::string_view name) const {
    return TickReader(InputFile(trace), comparison_.table).columns().reader_has(name);
}

bool Golden::has_hash(const fs::path& trace) const {
    return scenario_.plan.rows.skips_ticks() && has_column(trace, skipped_hash_name);
}

bool Golden::misses_ticks() const {
    return exists_ && scenario_.plan.rows.skips_ticks() && !has_hash(stored_) &&
           !has_column(stored_, chain_name) && !scenario_.allowed.contains(Doubt::skipped_ticks);
}

std::optional<Difference> Golden::compare(CheckedRun& run, const Warn& warn) const {
    return compare_with(stored_, run, {"golden", "this run"}, warn);
}

std::optional<Difference> Golden::compare_with_draft(CheckedRun& run, const Warn& warn) const {
    return compare_with(draft_->path(), run, {"first run", "second run"}, warn);
}

std::optional<Difference> Golden::compare_with(const fs::path& trace, CheckedRun& run,
                                               const Both<std::string>& names,
                                               const Warn& warn) const {
    const bool is_hashed = run.table().columns().find(skipped_hash_name) && has_hash(trace);
    Difference difference;
    if (is_hashed && is_lenient(comparison_)) {
        // A hash knows neither tolerances nor ignored columns. So the rows are judged first, and
        // the hash can only raise a doubt.
        const ScratchFile copy(".csv");
        write_scratch_csv(run.table(), copy);
        DiffOptions of_rows = comparison_;
        of_rows.ignored.emplace_back(skipped_hash_name);
        difference = diff_traces(InputFile(trace), InputFile(copy.path()), of_rows, names);
        const Difference of_hash =
            difference.equal() ? diff_traces(InputFile(trace), InputFile(copy.path()), comparison_)
                               : Difference{};
        if (!of_hash.equal()) {
            warn.doubt(
                Doubt::skipped_ticks, scenario_.file,
                fmt::format("the rows pass, but {}, and a hash cannot say where or by how much; to "
                            "judge those ticks too, leave `every` and `from` out of [trace]",
                            summarise(of_hash)));
        }
    } else {
        difference = diff_traces(InputFile(trace), {run.table(), names[1]}, comparison_, names);
    }
    std::ranges::for_each(difference.warnings, warn);
    if (difference.equal()) {
        return std::nullopt;
    }
    note_skipped_ticks(difference, is_hashed && !is_lenient(comparison_));
    return difference;
}

/// A difference may have begun in any tick since the row before, unless the hash of those agrees.
void Golden::note_skipped_ticks(Difference& difference, bool is_hashed) const {
    if (difference.first_differences.empty()) {
        return;
    }
    const Moment& seen = difference.first_differences.front().key.moment;
    const ColumnDifference* const hash = find_named(difference.columns, skipped_hash_name);
    if (seen.tick <= 0 || (is_hashed && (hash == nullptr || hash->first.moment != seen))) {
        return;
    }
    const RowChoice& rows = scenario_.plan.rows;
    const auto tick = static_cast<std::uint64_t>(*seen.tick);
    const std::uint64_t first = tick <= rows.from ? 0 : tick - (tick - 1 - rows.from) % rows.every;
    if (hash != nullptr && hash == difference.columns.data()) {
        difference.first_differences.front().key.phase.clear();  // The hash is of all phases.
    }
    if (first < tick) {
        difference.skipped_from = first;
    }
}

std::optional<std::string> Golden::draft(CheckedRun& run, std::optional<Difference>& difference) {
    if (run.table().columns().size() == 1 && !scenario_.circuit.until) {
        throw Error("a golden with no column but the tick would check nothing",
                    "name more columns in [trace]");
    }
    write_scratch_csv(run.table(), draft_.emplace(".csv"));
    if (!exists_) {
        return "a new golden";
    }
    try {
        Difference found = diff_traces(InputFile(stored_), InputFile(draft_->path()), comparison_,
                                       {"golden", "this run"});
        if (!found.equal()) {
            note_skipped_ticks(found, has_hash(stored_) && has_hash(draft_->path()));
            return summarise(difference.emplace(std::move(found)));
        }
        if (!found.reservation.empty()) {
            return found.reservation;
        }
    } catch (const Error& error) {
        if (is_sound_trace(stored_, comparison_.table)) {
            throw;
        }
        return fmt::format("in place of one that could not be compared ({})", error.what());
    }
    if (has_hash(draft_->path()) && !has_hash(stored_)) {
        return "it now covers the ticks between its rows too";
    }
    return std::nullopt;
}

void Golden::save_draft() const {
    require_replaceable_golden(scenario_.path, scenario_.criteria.golden_set);
    files_of(scenario_).require_unused(path_);
    const std::unique_ptr<Sink> sink = open_output(path_);
    copy_stream(*file_source(draft_->path()), *sink);
    sink->finish();
}

bool add_trace_table(const fs::path& replay) {
    const std::string text = bytes_of_file(replay);
    if (text.empty() || text.find('\0') != std::string::npos) {
        return false;
    }
    const std::string_view end = text.find("\r\n") != std::string::npos ? "\r\n" : "\n";
    write_file(replay, fmt::format("{0}{1}{2}[trace]  # It has a golden.{2}", text,
                                   text.ends_with('\n') ? "" : end, end));
    return true;
}

}  // namespace ticktape
