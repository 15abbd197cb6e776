// The one or two tables that `plot` draws, from files or from runs.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "run/criteria/checked_run.hpp"
#include "table/files/file_table.hpp"
#include "tools/plot/plot.hpp"
#include "verify/diff/difference.hpp"

namespace ticktape {

class PlotSources {
public:
    struct Side {
        std::string path;
        std::optional<FileTable> trace{};
        std::unique_ptr<Scenario> scenario{};  ///< In place of a trace, with its run.
        std::optional<CheckedRun> run{};

        [[nodiscard]] Table& table() { return run ? run->table() : *trace; }
    };

    /// `key` is what `--key` says, and may be empty. Only the runs of a page are held to their
    /// expectations. Throws Error, also if the output would replace an input.
    PlotSources(const PlotRequest& request, std::string key, std::span<const ModelType> models,
                const Warn& warn);

    [[nodiscard]] std::deque<Side>& sides() { return sides_; }

    /// The column that lines them up; empty for each table's own.
    [[nodiscard]] const std::string& key() const { return key_; }

    /// The first scenario with a scene, or else the first, or else just the flags.
    [[nodiscard]] const Scenario& background() const;

    /// As `diff` finds it. Nothing unless both sides are files that can be read again.
    [[nodiscard]] std::optional<Difference> difference_of_files(
        std::vector<std::string> columns) const;

private:
    [[nodiscard]] std::vector<std::string> columns_of_traces() const;
    void open(const PlotRequest& request, const Warn& warn);

    SceneCache scenes_;
    ScenarioDraft flags_;
    std::string key_;
    TableOptions reading_;
    std::deque<Side> sides_;
};

}  // namespace ticktape
