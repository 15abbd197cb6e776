#include "run/loop/model_subject.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/interrupt.hpp"
#include "base/text.hpp"
#include "run/scenario/choices.hpp"
#include "sim/model/model_columns.hpp"
#include "sim/model/state_hash.hpp"
#include "wireworld/grid/random_grid.hpp"

namespace ticktape {
namespace {

Grid starting_grid(const Scenario& scenario, const Warn& warn) {
    if (scenario.grid) {
        return read_pattern(scenario.grid.open(), scenario.pattern_options(warn));
    }
    const Point size = scenario.random_grid.value_or(Point{});
    return blame(scenario.file,
                 [&] { return random_grid(size.x, size.y, scenario.engine.memory); });
}

Error no_grid(const Location& where, std::string_view user) {
    return {where, fmt::format("{} needs a grid, and this model has none", user),
            "leave it out, or choose a model with a grid"};
}

}  // namespace

Runner::Runner(const Scenario& scenario, std::span<const ModelType> models, RunHooks hooks)
    : hooks_(std::move(hooks)),
      recording_name_(scenario.recording ? scenario.recording.name() : scenario.file),
      last_tick_(scenario.ticks),
      every_(scenario.trace.every),
      next_row_tick_(scenario.trace.from) {
    check_float_environment();
    if (scenario.exec) {
        throw Error({"--exec"},
                    "this needs the state of a model, which an outside program does not show",
                    "leave it out");
    }
    const ModelType& model = choose_model(scenario, models);
    recording_ = scenario.open_input(hooks_.warn);
    usage_.emplace(model);
    create_simulation(scenario, model);
    if (scenario.resume) {
        resume(scenario);
    }
    attach_harness(scenario);
    if (!recording_ && !last_tick_) {
        throw Error(scenario.file, "there is no recording to give the length of the run",
                    "pass --ticks N");
    }
    if (resumed_) {
        skip_to_snapshot(scenario.resume.name());
    }
    choose_columns(scenario, model);
}

void Runner::create_simulation(const Scenario& scenario, const ModelType& model) {
    setup_.emplace(scenario, model, choose_rate(scenario, recording_.get()),
                   reporting(scenario.engine));
    simulation_ = setup_->create();
    grid_ = find_grid(*simulation_);
    if (grid_ != nullptr) {
        *grid_ = starting_grid(scenario, hooks_.warn);
    } else if (scenario.has_grid()) {
        throw no_grid(scenario.grid.where, "a pattern");
    }
    blame(scenario.file, [&] { simulation_->start(); });
}

void Runner::attach_harness(const Scenario& scenario) {
    const Harness& harness = scenario.harness;
    const auto require_grid = [this](const Location& where, std::string_view user) {
        if (grid_ == nullptr) {
            throw no_grid(where, user);
        }
    };
    if (!harness.empty()) {
        require_grid(harness.probes.empty() ? scenario.file : harness.probes.front().where,
                     harness.probes.empty() ? "a port or read-out" : "a probe");
        watch(bench_.emplace(harness, *grid_, recording_ != nullptr, hooks_.warn));
        recording_ = bench_->drive(std::move(recording_));
    }
    if (const std::optional<SourcedText>& until = scenario.until) {
        require_grid(until->where, "'until'");
        goal_ = blame(until->where, [&] {
            return make_goal(until->text, harness.probes, *grid_, simulation_->can_leap(),
                             reporting(scenario.engine));
        });
        watch(*goal_);
        last_tick_ = last_tick_.value_or(forever);
        if (recording_ && simulation_->can_leap()) {
            recording_ = without_idle_end(std::move(recording_));
        }
    }
}

void Runner::choose_columns(const Scenario& scenario, const ModelType& model) {
    std::vector<Column> more = bench_ ? bench_->columns() : std::vector<Column>();
    for (Column& column : goal_ ? goal_->columns() : std::vector<Column>()) {
        more.push_back(std::move(column));
    }
    all_columns_ = all_columns(model, *simulation_, chain_, more);
    hash_ = find_named(all_columns_, "hash")->read;
    if (const std::optional<SourcedText>& list = scenario.trace.columns) {
        blame(list->where, [&] {
            columns_ = select(list->text);
            if (find_named(columns_, "chain") != nullptr) {
                keep_chain();
            }
        });
    } else {
        columns_ = default_columns(all_columns_);
    }
    values_.resize(columns_.size());
}

std::vector<Column> Runner::select(std::string_view list) const {
    return select_columns(all_columns_, list);
}

void Runner::keep_chain() {
    if (chained_) {
        return;
    }
    if (resumed_) {
        throw Error("the snapshot's run did not keep `chain`",
                    "leave that column out, or save with it");
    }
    chained_ = true;
    chain_ = extend_chain(chain_, hash());
}

void Runner::watch(Watcher& watcher) {
    watchers_.push_back(&watcher);
    watcher.see(tick_);
}

bool Runner::next_row() {
    run_until(next_row_tick_);
    if (last_row_tick_ == tick_) {
        if (!std::exchange(ended_, true)) {
            give_last_warnings();
        }
        return false;
    }
    last_row_tick_ = tick_;
    next_row_tick_ = tick_ + every_;
    return true;
}

bool Runner::next_row_at(std::uint64_t tick) {
    next_row_tick_ = tick;
    return next_row();
}

void Runner::give_last_warnings() {
    if (bench_) {
        bench_->finish();
    }
    if (const std::string warning = usage_->warning(); !warning.empty()) {
        hooks_.warn(recording_name_, warning);
    }
}

std::span<const Value> Runner::values() {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        values_[i] = columns_[i].read();
    }
    return values_;
}

std::uint64_t Runner::last_tick() const {
    return std::min(last_tick_.value_or(forever), goal_ ? goal_->last_tick() : forever);
}

void Runner::run_until(std::uint64_t target) {
    while (tick_ < std::min(target, last_tick())) {
        if (input_ticks_ == 0) {
            fetch_input();
            continue;
        }
        // A grid gets as many ticks at once as possible, so that it can leap.
        const bool can_leap = simulation_->can_leap() && input_.idle();
        const std::uint64_t most = chained_ || !input_.edits.empty() ? 1
                                   : can_leap                        ? forever
                                                                     : 1024;
        std::uint64_t ticks = std::min({most, input_ticks_, std::min(target, last_tick()) - tick_});
        for (const Watcher* watcher : watchers_) {
            ticks = std::min(ticks, watcher->next_tick(tick_) - tick_);
        }
        apply_edits();
        leapt_ = 0;
        simulation_->step(input_, ticks);
        tick_ += ticks;
        input_ticks_ -= ticks;
        if (chained_) {
            chain_ = extend_chain(chain_, hash());
        }
        for (Watcher* watcher : watchers_) {
            watcher->see(tick_);
        }
        leapt_ = 0;
        report_progress();
    }
}

EngineOptions Runner::reporting(EngineOptions options) {
    options.on_progress = [this](const Stretch& stretch) {
        if (hooks_.on_stretch) {
            hooks_.on_stretch(stretch);
        }
        leapt_ += stretch.generations;
        report_progress();
    };
    return options;
}

void Runner::report_progress() const {
    stop_if_interrupted();
    if (hooks_.on_progress) {
        hooks_.on_progress(tick_ + leapt_);
    }
}

void Runner::fetch_input() {
    input_ticks_ = recording_ ? recording_->next(input_) : 0;
    if (input_ticks_ > 0) {
        usage_->see(input_);
        return;
    }
    recording_.reset();
    input_.clear();
    input_ticks_ = forever;
    last_tick_ = last_tick_.value_or(tick_);
    if (goal_) {
        goal_->input_ended(tick_, *last_tick_);
    }
}

void Runner::apply_edits() {
    for (const CellEdit& edit : input_.edits) {
        if (grid_ == nullptr) {
            throw no_grid(recording_name_, fmt::format("the edit in tick {}", tick_ + 1));
        }
        blame(recording_name_, [&] { grid_->set(edit.position, edit.cell); });
    }
}

}  // namespace ticktape
