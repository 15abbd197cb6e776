// A model as a subject: the fixed-timestep loop.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "run/loop/input_feed.hpp"
#include "run/loop/setup.hpp"
#include "run/loop/subject.hpp"
#include "sim/model/model_columns.hpp"
#include "sim/snapshot/state_codec.hpp"

namespace ticktape {

/// Tools that need a model's state use this class itself.
class ModelSubject final : public Subject {
public:
    /// Opens the inputs and takes the model to tick 0, or to the snapshot that it resumes. Throws
    /// Error, also if the plan has an outside program.
    ModelSubject(const Scenario& scenario, const RunPlan& plan, std::span<const ModelType> models,
                 RunHooks hooks);

    [[nodiscard]] std::vector<Column> select(std::string_view pattern) const override;
    void will_read(const Column& column) override;
    std::vector<Column> new_columns() override { return columns_->new_columns(); }
    [[nodiscard]] bool has_entities() const override { return !columns_->entities().empty(); }
    std::size_t count_rows() override;
    std::string_view show_row(std::size_t row) override { return columns_->entities().show(row); }

    [[nodiscard]] InputFeed& feed() override { return *feed_; }
    std::vector<Column> trace_columns(const ColumnChoice& choice) override;
    [[nodiscard]] std::uint64_t tick() const override { return tick_; }
    bool advance(std::uint64_t target) override;
    void finish() override;
    [[nodiscard]] std::optional<GoalOutcome> outcome() const override {
        return circuit_.outcome(tick_);
    }

    std::optional<Checkpoint> checkpoint() override;

    /// Call it before the first step of a run that will be saved.
    void expect_snapshots();

    /// Writes a snapshot of this tick. Does not finish `sink`. Throws Error.
    void save(Sink& sink, const TraceProgress& progress);

    /// The snapshot that the run started from, if any.
    [[nodiscard]] const std::optional<SnapshotHeader>& resumed() const { return resumed_; }

    /// What led to this tick.
    [[nodiscard]] const Input& last_input() const { return feed_->input(); }
    [[nodiscard]] const Setup& setup() const { return *setup_; }
    [[nodiscard]] Simulation& simulation() { return *simulation_; }
    [[nodiscard]] Digest hash() { return digests_->hash(); }

    [[nodiscard]] const Grid* grid() const override { return circuit_.grid(); }

private:
    void load_snapshot(const Resume& resume);
    void skip_to_snapshot(bool is_bare);
    void pick(ColumnPicker& picker, std::string_view pattern) const;

    bool await_input();
    [[nodiscard]] std::uint64_t last_tick() const;
    [[nodiscard]] std::uint64_t ticks_at_once(std::uint64_t target) const;
    void apply_edits();
    void step(std::uint64_t ticks);

    [[nodiscard]] EngineOptions for_this_run(EngineOptions options);
    void report_progress() const;

    RunHooks hooks_;
    Location input_name_;
    std::optional<std::uint64_t> planned_ticks_;
    Circuit circuit_;

    // The constructor makes these one after the other.
    std::optional<Setup> setup_;
    std::unique_ptr<Simulation> simulation_;
    std::optional<StateDigests> digests_;
    std::optional<InputFeed> feed_;
    std::optional<ModelColumns> columns_;
    std::optional<StatePacker> packer_;  ///< Made when it is first needed.

    std::uint64_t tick_ = 0;
    std::optional<std::uint64_t>
        end_;  ///< The last tick. The end of the input settles it, if nothing else has.
    std::uint64_t leapt_ = 0;  ///< Ticks that the step under way has done so far.

    Digest start_hash_{};  ///< Known only if snapshots are involved.
    std::optional<SnapshotHeader> resumed_;
};

}  // namespace ticktape
