// What is run: a built-in model, a user's model or an outside program.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "run/loop/input_feed.hpp"
#include "run/scenario/scenario.hpp"
#include "table/column_source.hpp"

namespace ticktape {

/// How a run speaks to whoever waits for it.
struct RunHooks {
    Warn warn;
    /// Optional. It is called during a leap too. `ticks` is the length of the run, if that is
    /// planned.
    std::function<void(std::uint64_t tick, std::optional<std::uint64_t> ticks)> on_progress{};
    std::function<void(const Stretch&)> on_stretch{};  ///< Optional.
};

/// A subject's columns show the present tick. All of the functions may throw Error or Interrupted,
/// and ProgramFailure if an outside program does wrong.
class Subject : public ColumnSource {
public:
    Subject() = default;
    Subject(const Subject&) = delete;  // Its columns read from it.
    Subject& operator=(const Subject&) = delete;

    [[nodiscard]] Column clock() final;
    [[nodiscard]] Column button_input(std::string_view name) override;
    [[nodiscard]] std::optional<Column> analogue_input(std::string_view name) override;

    /// Makes the columns show what belongs to no entity and no phase. That row need not be the
    /// first.
    void show_whole_tick();

    /// The feed has used the input of the present tick.
    [[nodiscard]] virtual InputFeed& feed() = 0;

    /// The columns that follow the tick in a trace. Call it before the first step.
    virtual std::vector<Column> trace_columns(const ColumnChoice& choice) = 0;

    [[nodiscard]] virtual std::uint64_t tick() const = 0;

    /// Goes on by at least one tick, and at most to `target`, which is later than the present one.
    /// False if the run is over instead.
    virtual bool advance(std::uint64_t target) = 0;

    /// Call it once `advance` has returned false.
    virtual void finish() = 0;

    /// Whether the columns show the state before the first step. A program may leave that row out.
    [[nodiscard]] virtual bool shows_start() const { return true; }

    /// Fails unless the columns show the state before the first step.
    virtual void require_start() {}

    /// The last lines that an outside program has written to stderr, each after a line end.
    [[nodiscard]] virtual std::string end_of_stderr() const { return ""; }

    /// The grid of a model that has one, and otherwise null.
    [[nodiscard]] virtual const Grid* grid() const { return nullptr; }

    /// The present tick, for another run to go on from. Nothing if the state cannot be had.
    [[nodiscard]] virtual std::optional<Checkpoint> checkpoint() { return std::nullopt; }

    /// How the run's `until` came out; nothing if it has none.
    [[nodiscard]] virtual std::optional<GoalOutcome> outcome() const { return std::nullopt; }
};

/// What a tool may need to know of a subject before it starts one.
struct SubjectTraits {
    /// Whether the subject's state is at hand, so that it can be saved, its invariants can be
    /// checked, and any column can be had in any tick.
    bool shows_state = true;
    bool can_crash = false;       ///< Whether a run can fail although nothing is expected of it.
    bool may_omit_start = false;  ///< Whether a run of no ticks may have no row.

    /// What it takes to start a run, in ticks of a model whose rows nobody reads.
    std::uint64_t start_cost = 0;
    bool can_pass_over_rows = true;  ///< Whether rows that nobody reads need not be made.

    std::string flags;  ///< What names the subject on a command line, where a replay cannot.
};

SubjectTraits traits_of(const SubjectChoice& choice);

/// The model that the scenario runs, or that its outside program reimplements. Null for a program
/// that reimplements none. Throws Error.
const ModelType* model_of(const Scenario& scenario, std::span<const ModelType> models);

/// Warns that a trace which may become a golden is from a run with those lines of stderr.
std::string stderr_note(std::string_view lines);

/// The plan's outside program if it has one, and otherwise its model, with the scenario's derived
/// columns. `scenario` must outlive it.
std::unique_ptr<Subject> start_subject(const Scenario& scenario, const RunPlan& plan,
                                       std::span<const ModelType> models, RunHooks hooks);

}  // namespace ticktape
