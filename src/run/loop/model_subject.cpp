#include "run/loop/model_subject.hpp"

#include <algorithm>
#include <cassert>
#include <cstdint>
#include <iterator>
#include <string>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/interrupt.hpp"
#include "base/text.hpp"
#include "run/scenario/choices.hpp"
#include "run/scenario/scenario_input.hpp"

namespace ticktape {
namespace {

/// A model that cannot leap looks at signals and at the progress bar after this many ticks.
constexpr std::uint64_t most_ticks_in_step = 1024;

RunHooks allowing(const Doubts& allowed, RunHooks hooks) {
    hooks.warn = hooks.warn.allowing(allowed);
    return hooks;
}

CircuitDescription planned_circuit(const Scenario& scenario, const RunPlan& plan) {
    CircuitDescription circuit = scenario.circuit;
    circuit.may_end_early = circuit.until || has_flag_of(scenario, OptionGroup::length);
    if (!plan.with_readouts) {
        circuit.harness.readouts = {};
    }
    return circuit;
}

}  // namespace

ModelSubject::ModelSubject(const Scenario& scenario, const RunPlan& plan,
                           std::span<const ModelType> models, RunHooks hooks)
    : hooks_(allowing(scenario.allowed, std::move(hooks))),
      input_name_(input_name(scenario, plan)),
      planned_ticks_(plan.ticks),
      circuit_(planned_circuit(scenario, plan), scenario.file, for_this_run(plan.engine),
               hooks_.warn),
      end_(plan.ticks) {
    check_float_environment();
    if (plan.subject.command) {
        throw Error({"--exec"},
                    "this needs the state of a model, which an outside program does not show",
                    "leave it out");
    }

    doubt_idle_flags(scenario, hooks_.warn);

    // Take the model to tick 0, or to the snapshot.
    const ModelType& model = choose_model(scenario, models);
    std::unique_ptr<Recording> recording = open_input(scenario, plan, hooks_.warn);
    const RecordingTraits input = recording ? recording->traits() : RecordingTraits{};
    const double rate = choose_rate(scenario, input.rate);
    setup_.emplace(scenario, plan.subject, model, rate, input.has_frame_times,
                   for_this_run(plan.engine), hooks_.warn);
    simulation_ = setup_->create();
    if (plan.start != nullptr) {
        packer_.emplace(*simulation_).unpack(plan.start->state);
        tick_ = plan.start->tick;
    } else {
        circuit_.lay_out(*simulation_);
        blame(scenario.file, [&] { simulation_->start(); });
    }
    digests_.emplace(*simulation_);
    if (scenario.resume.snapshot) {
        load_snapshot(scenario.resume);
    }

    // Bring the input to the same tick.
    recording = circuit_.attach(
        *simulation_, [this] { return hash(); }, std::move(recording));
    if (scenario.circuit.until && !end_) {
        end_ = forever;
    }
    if (!recording && !end_) {
        throw no_length(scenario);
    }
    // A model that lists no controls may still have some, unless cells are what it takes.
    const bool lists_controls = !model.controls.empty() || find_grid(*simulation_) != nullptr;
    feed_.emplace(
        std::move(recording), lists_controls ? std::optional<ModelInfo>(model) : std::nullopt,
        plan.start != nullptr ? plan.start->clock : RunClock(rate, input.has_frame_times));
    if (resumed_) {
        blame(scenario.resume.snapshot.name(), [&] { skip_to_snapshot(scenario.resume.is_bare); });
    }

    columns_.emplace(model, *simulation_, *digests_, static_cast<bool>(scenario.scene),
                     circuit_.columns(), plan.table.entity,
                     [this] { return feed_->clock().seconds(); });
}

bool ModelSubject::advance(std::uint64_t target) {
    if (!await_input()) {
        return false;
    }
    const std::uint64_t ticks = ticks_at_once(target);
    apply_edits();
    step(ticks);
    digests_->add_to_chain();
    circuit_.see(tick_);
    report_progress();
    return true;
}

/// Makes sure that there is input for the next tick. False if there is no next tick.
bool ModelSubject::await_input() {
    if (tick_ >= last_tick()) {
        return false;
    }
    if (feed_->ticks_left() > 0 || feed_->fetch()) {
        return true;
    }
    end_ = end_.value_or(tick_);
    circuit_.input_ended(tick_, *end_);
    return tick_ < last_tick();
}

std::uint64_t ModelSubject::last_tick() const {
    return std::min(end_.value_or(forever), circuit_.last_tick());
}

/// A grid gets as many ticks as possible, so that it can leap.
std::uint64_t ModelSubject::ticks_at_once(std::uint64_t target) const {
    const Input& input = feed_->input();
    if (target == tick_ + 1 || digests_->chain() || !input.edits.empty()) {
        return 1;
    }
    const std::uint64_t stop = std::min({target, last_tick(), circuit_.next_tick(tick_)});
    const std::uint64_t ticks = std::min(stop - tick_, feed_->ticks_left());
    const bool can_leap = simulation_->can_leap() && input.idle() && !input.dt;
    return can_leap ? ticks : std::min(ticks, most_ticks_in_step);
}

void ModelSubject::apply_edits() {
    if (const std::vector<CellEdit>& edits = feed_->input().edits; !edits.empty()) {
        blame(input_name_, [&] { circuit_.apply_edits(edits, tick_ + 1); });
    }
}

void ModelSubject::step(std::uint64_t ticks) {
    leapt_ = 0;
    simulation_->step(feed_->input(), ticks);
    leapt_ = 0;
    tick_ += ticks;
    feed_->use(ticks);
}

void ModelSubject::finish() {
    circuit_.finish(tick_);
    feed_->usage().report(input_name_, hooks_.warn);
}

std::vector<Column> ModelSubject::trace_columns(const ColumnChoice& choice) {
    if (!choice.list) {
        std::vector<Column> usual;
        std::ranges::copy_if(columns_->set().all(), std::back_inserter(usual),
                             std::not_fn(&Column::hidden));
        columns_->entities().add_id_column(usual);
        return usual;
    }
    return blame(choice.list->where, [&] {
        ColumnPicker picker(columns_->set());
        for (const std::string_view pattern : split(choice.list->text, ',')) {
            pick(picker, pattern);
        }
        std::vector<Column> chosen = picker.columns();
        for (const Column& column : chosen) {
            will_read(column);
        }
        columns_->entities().add_id_column(chosen);
        return chosen;
    });
}

std::vector<Column> ModelSubject::select(std::string_view pattern) const {
    ColumnPicker picker(columns_->set());
    pick(picker, pattern);
    return picker.columns();
}

void ModelSubject::pick(ColumnPicker& picker, std::string_view pattern) const {
    const bool is_key =
        matches_glob(pattern, tick_name) || (has_entities() && matches_glob(pattern, entity_name));
    if (!picker.pick(pattern) && !is_key) {
        throw no_such_column(pattern, columns_->set(), "`ticktape models NAME` lists a model's");
    }
}

std::size_t ModelSubject::count_rows() {
    if (!has_entities()) {
        return 1;
    }
    return blame({fmt::format("tick {}", tick_)}, [this] { return columns_->entities().gather(); });
}

void ModelSubject::will_read(const Column& column) {
    if (column.name != chain_name || digests_->chain()) {
        return;
    }
    if (resumed_) {
        throw Error("the snapshot's run did not keep `chain`",
                    "leave that column out, or save with it");
    }
    digests_->start_chain();
}

EngineOptions ModelSubject::for_this_run(EngineOptions options) {
    options.expected_generations = planned_ticks_.value_or(0);
    options.on_progress = [this](const Stretch& stretch) {
        if (hooks_.on_stretch) {
            hooks_.on_stretch(stretch);
        }
        leapt_ += stretch.generations;
        report_progress();
    };
    return options;
}

void ModelSubject::report_progress() const {
    stop_if_interrupted();
    if (hooks_.on_progress) {
        hooks_.on_progress(tick_ + leapt_, planned_ticks_);
    }
}

std::optional<Checkpoint> ModelSubject::checkpoint() {
    if (!packer_) {
        packer_.emplace(*simulation_);
    }
    std::optional<std::string> state = digests_->chain() ? std::nullopt : packer_->pack();
    if (!state) {
        return std::nullopt;
    }
    return Checkpoint{tick_, feed_->clock(), std::move(*state)};
}

void ModelSubject::expect_snapshots() {
    require_savable(*simulation_);
    if (resumed_) {
        return;
    }
    assert(tick_ == 0);
    start_hash_ = hash();
    feed_->keep_history(InputHistory{});
    // Then a resumed run can have `chain` too. A grid would have to give up leaping for that.
    if (!simulation_->can_leap()) {
        digests_->start_chain();
    }
}

void ModelSubject::save(Sink& sink, const TraceProgress& progress) {
    BlockWriter out(sink);
    const RunClock& clock = feed_->clock();
    write_header({setup_->identity(start_hash_), tick_, digests_->chain(), circuit_.bits_read(),
                  progress, feed_->history(), clock.uneven_seconds()},
                 out);
    write_state(*simulation_, out);
    out.finish();
}

void ModelSubject::load_snapshot(const Resume& resume) {
    require_savable(*simulation_);
    BlockReader in(resume.snapshot.open());
    const SnapshotHeader& header = resumed_.emplace(read_header(in));
    start_hash_ = resume.is_bare ? header.identity.start : hash();
    require_same_run(header.identity, setup_->identity(start_hash_), in.name());

    // The state goes into a model object that has seen nothing else, as it does in `synctest`.
    simulation_ = setup_->create();
    read_state(*simulation_, setup_->grid_memory(), in);
    in.finish();
    digests_.emplace(*simulation_).resume_chain(header.chain);
}

void ModelSubject::skip_to_snapshot(bool is_bare) {
    const std::uint64_t target = resumed_->tick;
    circuit_.resume(target, resumed_->readouts);
    feed_->keep_history(InputHistory{});
    while (tick_ < target && await_input()) {
        const std::uint64_t ticks =
            std::min({feed_->ticks_left(), target - tick_, last_tick() - tick_});
        tick_ += ticks;
        feed_->use(ticks);
    }
    if (tick_ < target) {
        throw Error(
            fmt::format("the snapshot is of tick {}, and this run ends at tick {}", target, tick_),
            "pass --ticks, which counts from tick 0");
    }
    if (resumed_->seconds) {
        feed_->clock().resume(*resumed_->seconds);
    }
    if (is_bare) {
        feed_->keep_history(resumed_->input);
    } else if (resumed_->input && resumed_->input != feed_->history()) {
        throw Error(
            fmt::format("the snapshot's run had other input up to tick {}", target),
            "resume it with the recording that it was saved with; only later input may differ");
    }
}

}  // namespace ticktape
