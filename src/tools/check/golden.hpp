// A replay's golden trace: comparing a run with it, and writing a new one.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "base/io/scratch_file.hpp"
#include "run/criteria/checked_run.hpp"
#include "verify/diff/diff.hpp"

namespace ticktape {

/// The functions throw Error, and what a run throws.
class Golden {
public:
    /// `scenario` is the replay's, and must outlive this object. Throws Error if the golden
    /// of its set would be that of another replay.
    Golden(const Scenario& scenario, DiffOptions comparison);

    [[nodiscard]] bool exists() const { return exists_; }
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    [[nodiscard]] const std::filesystem::path& stored_path() const { return stored_; }

    /// Whether it covers only its rows, though there are ticks between them.
    [[nodiscard]] bool misses_ticks() const;

    /// The scenario's plan for a run that is compared with the golden, or that drafts a new one.
    [[nodiscard]] RunPlan plan_to_compare() const;
    [[nodiscard]] RunPlan plan_to_draft() const;

    /// How `run` differs from the golden; nothing if it does not.
    [[nodiscard]] std::optional<Difference> compare(CheckedRun& run, const Warn& warn) const;

    /// Keeps the trace of `run` aside. Says how it differs from the golden; nothing if it does not.
    std::optional<std::string> draft(CheckedRun& run, std::optional<Difference>& difference);

    /// How `run` differs from the draft; nothing if it does not.
    [[nodiscard]] std::optional<Difference> compare_with_draft(CheckedRun& run,
                                                               const Warn& warn) const;

    /// Makes the draft the golden.
    void save_draft() const;

private:
    [[nodiscard]] bool has_column(const std::filesystem::path& trace, std::string_view name) const;
    [[nodiscard]] bool has_hash(const std::filesystem::path& trace) const;
    [[nodiscard]] std::optional<Difference> compare_with(const std::filesystem::path& trace,
                                                         CheckedRun& run,
                                                         const Both<std::string>& names,
                                                         const Warn& warn) const;
    void note_skipped_ticks(Difference& difference, bool is_hashed) const;

    const Scenario& scenario_;
    DiffOptions comparison_;
    std::filesystem::path path_;    ///< Where one is written.
    std::filesystem::path stored_;  ///< Where one is read.
    bool exists_;
    std::optional<ScratchFile> draft_;
};

/// Adds an empty `[trace]` to a replay, which says that it has a golden. False if the file is not
/// plain text. Throws Error.
bool add_trace_table(const std::filesystem::path& replay);

}  // namespace ticktape
