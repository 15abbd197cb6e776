// The fixed-timestep loop.
#pragma once

#include <ticktape/model/model.hpp>

#include "circuit/attached_harness.hpp"
#include "circuit/goal.hpp"
#include "run/loop/input_usage.hpp"
#include "run/loop/setup.hpp"

namespace ticktape {

/// How a run speaks to whoever watches it.
struct RunHooks {
    Warn warn;
    std::function<void(std::uint64_t tick)> on_progress{};  ///< Optional; also during a leap.
    std::function<void(const Stretch&)> on_stretch{};       ///< Optional.
};

/// Runs a scenario from one row of its trace to the next. Memory does not grow with its length.
class Runner {
public:
    /// Opens the inputs and takes the model to tick 0, or to the snapshot that it resumes. Throws
    /// Error.
    Runner(const Scenario& scenario, std::span<const ModelType> models, RunHooks hooks);
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;
    ~Runner() = default;

    /// Simulates up to the next tick that gets a row; false when there is none. Throws Error,
    /// or Interrupted.
    bool next_row();

    /// The same, as if the next row were at `tick`, which is after the present one.
    bool next_row_at(std::uint64_t tick);

    [[nodiscard]] std::uint64_t tick() const { return tick_; }
    [[nodiscard]] std::uint64_t next_row_tick() const { return next_row_tick_; }

    /// Those of the trace.
    [[nodiscard]] std::span<const Column> columns() const { return columns_; }

    /// The value of each column at the present tick.
    [[nodiscard]] std::span<const Value> values();

    /// Any of the run's columns, by names or globs. Throws Error.
    [[nodiscard]] std::vector<Column> select(std::string_view list) const;

    /// Call it before the first row if `chain` will be read. It rules out leaps. Throws Error.
    void keep_chain();

    /// Shows `watcher` this tick and, from now on, those that it asks for. It must outlive the run.
    void watch(Watcher& watcher);

    /// Call it before the first row of a run that will be saved.
    void expect_snapshots();

    /// Writes a snapshot of this tick. Does not finish `sink`. Throws Error.
    void save(Sink& sink, const TraceProgress& progress);

    /// The snapshot that the run started from, if any.
    [[nodiscard]] const std::optional<SnapshotHeader>& resumed() const { return resumed_; }

    /// What led to this tick.
    [[nodiscard]] const Input& last_input() const { return input_; }

    [[nodiscard]] const Setup& setup() const { return *setup_; }
    [[nodiscard]] Digest hash() const { return std::get<Digest>(hash_()); }
    [[nodiscard]] Simulation& simulation() { return *simulation_; }

    /// The model's grid, or null.
    [[nodiscard]] const Grid* grid() const { return grid_; }

    /// What the run goes on until, or null.
    [[nodiscard]] const Goal* goal() const { return goal_.get(); }

private:
    void create_simulation(const Scenario& scenario, const ModelType& model);
    void resume(const Scenario& scenario);
    void skip_to_snapshot(const Location& name);
    void attach_harness(const Scenario& scenario);
    void choose_columns(const Scenario& scenario, const ModelType& model);
    [[nodiscard]] EngineOptions reporting(EngineOptions options);
    void report_progress() const;
    [[nodiscard]] std::uint64_t last_tick() const;
    void run_until(std::uint64_t target);
    void give_last_warnings();
    void fetch_input();
    void apply_edits();

    RunHooks hooks_;
    std::unique_ptr<Recording> recording_;  ///< Null once it is over.
    Location recording_name_;
    std::optional<InputUsage> usage_;
    std::optional<Setup> setup_;
    std::unique_ptr<Simulation> simulation_;
    Grid* grid_ = nullptr;
    std::optional<AttachedHarness> bench_;
    std::unique_ptr<Goal> goal_;
    std::vector<Watcher*> watchers_;

    std::vector<Column> all_columns_;
    std::vector<Column> columns_;
    std::vector<Value> values_;

    std::optional<std::uint64_t> last_tick_;  ///< Unknown until the recording ends, if not given.
    std::uint64_t every_;
    std::uint64_t next_row_tick_;
    std::optional<std::uint64_t> last_row_tick_;
    bool ended_ = false;

    std::uint64_t tick_ = 0;
    Input input_;
    std::uint64_t input_ticks_ = 0;  ///< For how many more ticks `input_` holds.
    std::uint64_t leapt_ = 0;        ///< Ticks that the step under way has done so far.
    std::function<Value()> hash_;
    bool chained_ = false;
    Digest chain_{};
    Digest start_hash_{};  ///< Known only if snapshots are involved.
    std::optional<SnapshotHeader> resumed_;
};

}  // namespace ticktape
