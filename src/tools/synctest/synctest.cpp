#include "tools/synctest/synctest.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>

#include <fmt/format.h>

#include <ticktape/wireworld/grid.hpp>

#include "base/io/scratch_file.hpp"
#include "base/spell.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "base/value.hpp"
#include "run/criteria/checked_run.hpp"
#include "run/exec/program_pool.hpp"
#include "run/loop/model_subject.hpp"
#include "run/loop/run.hpp"
#include "run/loop/subject.hpp"
#include "run/scenario/choices.hpp"
#include "run/scenario/scenario_input.hpp"
#include "sim/model/model_columns.hpp"
#include "sim/snapshot/state_codec.hpp"
#include "table/table_writer.hpp"
#include "verify/diff/diff.hpp"

namespace ticktape {
namespace {

using Found = std::optional<Desync>;

Found compare_values(const std::string& field, const Value& a, const Value& b) {
    return a.index() == b.index() && canonical_bits(a) == canonical_bits(b)
               ? Found()
               : Desync{0, 0, field, spelled(a), spelled(b)};
}

Found compare_grids(const std::string& field, const Grid& a, const Grid& b) {
    Found found;
    const auto look = [&](Point position, Cell /*cell*/) {
        if (!found && a.at(position) != b.at(position)) {
            found = compare_values(fmt::format("{} at ({}, {})", field, position.x, position.y),
                                   static_cast<std::uint64_t>(a.at(position)),
                                   static_cast<std::uint64_t>(b.at(position)));
        }
    };
    if (a.digest() != b.digest()) {
        a.for_each_cell(look);
        b.for_each_cell(look);
    }
    return found;
}

/// `a` and `b` are where two states have the leaf.
Found compare_leaf(const Leaf& leaf, const std::string& field, void* a, void* b) {
    if (leaf.is_number()) {
        return compare_values(field, leaf.read_at(a), leaf.read_at(b));
    }
    if (leaf.kind == LeafKind::grid) {
        return compare_grids(field, *static_cast<const Grid*>(a), *static_cast<const Grid*>(b));
    }
    const ListType& list = *leaf.list;
    if (Found found = compare_values(field + ".count", std::uint64_t{list.size(a)},
                                     std::uint64_t{list.size(b)})) {
        return found;
    }
    for (std::size_t i = 0; i < list.size(a); ++i) {
        for (const Leaf& part : list.element_leaves) {
            const std::string name = detail::join_path(fmt::format("{}.{}", field, i), part.name);
            if (Found found =
                    compare_leaf(part, name, list.locate(a, i, part), list.locate(b, i, part))) {
                return found;
            }
        }
    }
    return std::nullopt;
}

class RollbackTest {
public:
    explicit RollbackTest(ModelSubject& model)
        : model_(model),
          state_(model.simulation().state()),
          computed_(model.simulation().computed_columns()) {}

    /// Takes in the tick that the model has just reached, and keeps `depth` before it.
    void remember(std::uint64_t depth) {
        StringSink sink;
        BlockWriter out(sink);
        write_state(model_.simulation(), out);
        out.finish();
        history_.push_back({std::move(sink.text), model_.last_input()});
        if (history_.size() > depth + 1) {
            history_.pop_front();
        }
    }

    [[nodiscard]] std::uint64_t reach() const { return history_.size() - 1; }

    [[nodiscard]] Found roll_back(std::uint64_t ticks) const {
        const std::unique_ptr<Simulation> again = model_.setup().create();
        const std::vector<Leaf> state = again->state();
        BlockReader in(InputFile({"a snapshot"}, text_source(history_[reach() - ticks].state)));
        read_state(*again, model_.setup().grid_memory(), in);
        for (std::size_t i = history_.size() - ticks; i < history_.size(); ++i) {
            for (const CellEdit& edit : history_[i].input.edits) {
                find_grid(*again)->set(edit.position, edit.cell);
            }
            again->step(history_[i].input, 1);
        }

        Found found;
        for (std::size_t i = 0; i < state.size() && !found; ++i) {
            found = compare_leaf(state[i], state[i].name, state_[i].address, state[i].address);
        }
        const std::vector<Column> computed = again->computed_columns();
        for (std::size_t i = 0; i < computed.size() && !found; ++i) {
            found = compare_values(computed[i].name, computed_[i].read(), computed[i].read());
        }
        return found;
    }

private:
    struct Moment {
        std::string state;
        Input input;  ///< The input that led to the state.
    };

    ModelSubject& model_;
    std::vector<Leaf> state_;
    std::vector<Column> computed_;
    std::deque<Moment> history_;
};

/// After each tick it goes back 1 to `depth` ticks, each time through a snapshot into a new model
/// object. Throws Error.
SyncResult roll_back_model(const Scenario& scenario, std::span<const ModelType> models,
                           std::uint64_t depth, const RunHooks& hooks) {
    RunPlan plan = scenario.plan;
    plan.rows = {};
    plan.columns = ColumnChoice::none();
    ModelSubject model(scenario, plan, models, hooks);
    Run run(model, plan);
    RollbackTest test(model);
    SyncResult result;
    while (!result.desync && run.next_row()) {
        test.remember(depth);
        result.ticks = model.tick();
        for (std::uint64_t ticks = 1; ticks <= test.reach() && !result.desync; ++ticks) {
            ++result.rollbacks;
            result.desync = test.roll_back(ticks);
            if (result.desync) {
                result.desync->tick = model.tick();
                result.desync->rolled_back = ticks;
            }
        }
    }
    return result;
}

Desync desync_of(const Difference& difference) {
    if (difference.first_differences.empty()) {
        const bool is_in_first =
            difference.only_in[0].rows > 0 || !difference.only_in[0].columns.empty();
        const Surplus& surplus = difference.only_in[is_in_first ? 0 : 1];
        return {.tick = static_cast<std::uint64_t>(surplus.first.moment.tick.value_or(0)),
                .field = surplus.columns.empty() ? "the row" : surplus.columns.front(),
                .first_time = is_in_first ? "there" : "missing",
                .second_time = is_in_first ? "missing" : "there"};
    }
    const FirstDifference& first = difference.first_differences.front();
    const auto tick = static_cast<std::uint64_t>(first.key.moment.tick.value_or(0));
    if (first.only_in) {
        return {.tick = tick,
                .field = column_of_entity("the row", first.key.entity),
                .first_time = first.only_in == 0 ? "there" : "missing",
                .second_time = first.only_in == 0 ? "missing" : "there"};
    }
    const CellDifference& cell = difference.first_cells.front();
    return {.tick = tick,
            .field = column_of_entity(cell.column, first.key.entity),
            .first_time = cell.values[0],
            .second_time = cell.values[1]};
}

/// Compares whole runs with the first. They come one after the other, so that a static variable
/// shows.
class RepeatTest {
public:
    RepeatTest(const Scenario& scenario, const RunPlan& plan, std::span<const ModelType> models,
               const Warn& warn)
        : scenario_(scenario), models_(models) {
        OtherSecond later;
        CheckedRun first(scenario, plan, {}, models, warn);
        write_scratch_csv(first.table(), first_trace_);
        result_.ticks = first.subject().tick();
        later.note_end_of_run();
        later.await();
    }

    /// Does nothing once a run has differed.
    void repeat(const RunPlan& plan, Repetition repetition) {
        if (result_.desync) {
            return;
        }
        DiffOptions options = choose_comparison(scenario_, models_, {});
        options.column_tolerances.clear();
        options.rotations = {};
        options.stop_at_first = true;
        CheckedRun again(scenario_, plan, {}, models_, ignore_warning);
        const Difference difference =
            diff_traces(InputFile(first_trace_.path()), {again.table(), "the second run"}, options);
        ++result_.runs;
        if (!difference.equal()) {
            result_.desync = desync_of(difference);
            result_.desync->repetition = repetition;
            result_.desync->rolled_back = plan.rollback_depth;
        }
        if (repetition == Repetition::rollback) {
            result_.rollbacks = result_.desync ? result_.desync->tick : result_.ticks;
        }
    }

    [[nodiscard]] const SyncResult& result() const { return result_; }

private:
    const Scenario& scenario_;
    std::span<const ModelType> models_;
    ScratchFile first_trace_{".csv"};
    SyncResult result_;
};

SyncResult repeat_program(const Scenario& scenario, RunPlan plan, std::span<const ModelType> models,
                          std::uint64_t depth, const Warn& warn) {
    // The rows and columns that a golden keeps could hide a difference.
    if (!has_flag_of(scenario, OptionGroup::rows)) {
        plan.rows = {};
    }
    if (plan.columns.list && !plan.columns.list->from_flag()) {
        plan.columns = {};
    }
    plan.columns.hashes_skipped_ticks = !scenario.allowed.contains(Doubt::skipped_ticks);
    ProgramPool pool;
    RunPlan staying = plan;
    staying.pool = &pool;
    staying.subject.is_fresh = false;  // Only so can its greeting be seen.
    RepeatTest test(scenario, staying, models, warn);
    test.repeat(plan, Repetition::second_run);
    const std::optional<Greeting> greeting = pool.greeting();
    if (greeting && !plan.subject.is_fresh) {
        test.repeat(staying, Repetition::same_process);
    }
    if (greeting && greeting->can_roll_back) {
        plan.rollback_depth = depth;
        test.repeat(plan, Repetition::rollback);
    }
    SyncResult result = test.result();
    result.is_program = true;
    return result;
}

SyncResult repeat_model(const Scenario& scenario, RunPlan plan, std::span<const ModelType> models,
                        const Warn& warn) {
    plan.rows = {};
    plan.columns = {SourcedText{"*", {}}};
    RepeatTest test(scenario, plan, models, warn);
    test.repeat(plan, Repetition::second_run);
    return test.result();
}

bool can_save(const ModelType& model) {
    return model.create(model.presets.front().params, {})->can_save();
}

SyncResult test_subject(const Scenario& scenario, std::span<const ModelType> models,
                        std::uint64_t depth, const RunHooks& hooks) {
    RunPlan plan = scenario.plan;
    const bool shows_state = traits_of(plan.subject).shows_state;
    if (shows_state && can_save(choose_model(scenario, models))) {
        return roll_back_model(scenario, models, depth, hooks);
    }
    Clip piped;
    if (scenario.input.is_piped()) {
        piped = read_clip(scenario, hooks.warn);
        plan.clip = &piped;
    }
    return shows_state ? repeat_model(scenario, plan, models, hooks.warn)
                       : repeat_program(scenario, plan, models, depth, hooks.warn);
}

std::string how_it_was_repeated(const Desync& desync, bool is_program) {
    if (desync.repetition == Repetition::second_run) {
        return "in a second run.\nThe run depends on more than its input: a clock, an address, a "
               "static, or a random seed.";
    }
    if (desync.repetition == Repetition::same_process) {
        return "in a second run of one process.\nState leaks from one run into the next.";
    }
    if (is_program) {
        return fmt::format(
            "after rollbacks of {}.\nThe program has state that it does not save and "
            "load.",
            count_of(desync.rolled_back, "tick"));
    }
    return fmt::format(
        "after a rollback of {}.\nThe step depends on something outside its State: a "
        "static, the model object, or a clock.",
        count_of(desync.rolled_back, "tick"));
}

}  // namespace

SyncResult synctest(const Scenario& scenario, std::span<const ModelType> models,
                    std::uint64_t depth, const RunHooks& hooks) {
    doubt_unplayed_input(scenario, hooks.warn);
    SyncResult result = test_subject(scenario, models, depth, hooks);
    if (result.ticks == 0 || (result.rollbacks == 0 && result.runs == 1)) {
        throw Error(scenario.file, "there are no ticks to roll back",
                    "pass --ticks with 1 or more");
    }
    return result;
}

std::string describe(const SyncResult& result) {
    if (const std::optional<Desync>& desync = result.desync) {
        return fmt::format("Out of sync at tick {}: {} was {}, and is {} {}\n", desync->tick,
                           printable(desync->field), printable(desync->first_time),
                           printable(desync->second_time),
                           how_it_was_repeated(*desync, result.is_program));
    }
    const std::string ticks = count_of(result.ticks, "tick");
    if (result.rollbacks == 0) {
        return fmt::format(
            "In sync: {}, in each of {} runs. It cannot save and load, so it was not "
            "rolled back.\n",
            ticks, result.runs);
    }
    return fmt::format("In sync: {}, {}.\n", ticks, count_of(result.rollbacks, "rollback"));
}

}  // namespace ticktape
