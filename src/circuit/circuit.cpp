#include "circuit/circuit.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include <ticktape/error.hpp>
#include <ticktape/wireworld/engine.hpp>

#include "circuit/attached_harness.hpp"
#include "circuit/goal.hpp"
#include "input/adaptors.hpp"
#include "sim/model/model_columns.hpp"
#include "wireworld/formats/palette.hpp"
#include "wireworld/formats/pattern.hpp"

namespace ticktape {
namespace {

Error no_grid(const Location& where, std::string_view user) {
    return {where, fmt::format("{} needs a grid, and this model has none", user),
            "leave it out, or choose a model with a grid"};
}
}  // namespace

PatternOptions CircuitDescription::pattern_options(std::uint64_t memory, const Warn& warn) const {
    return {memory, dialect, alphabet, palette, warn};
}

void CircuitDescription::set_palette(std::string_view name) {
    palette = palette_named(name).name;
}

Circuit::Circuit(CircuitDescription description, Location file, EngineOptions engine, Warn warn)
    : description_(std::move(description)),
      file_(std::move(file)),
      engine_(std::move(engine)),
      warn_(std::move(warn)) {}

Circuit::~Circuit() = default;

void Circuit::lay_out(Simulation& simulation) const {
    // A file that is no pattern after all is called that, whatever the model.
    Grid start = starting_grid();
    if (Grid* const grid = find_grid(simulation)) {
        *grid = std::move(start);
    } else if (description_.has_grid()) {
        throw no_grid(description_.pattern.where, "a pattern");
    } else if (!description_.palette.empty()) {
        warn_.doubt(Doubt::unused_flag, {"--palette"}, "it does nothing without a grid");
    }
}

Grid Circuit::starting_grid() const {
    if (description_.pattern) {
        return read_pattern(description_.pattern.open(),
                            description_.pattern_options(engine_.memory, warn_));
    }
    const Point size = description_.random_size.value_or(Point{});
    return blame(file_, [&] { return random_grid(size.x, size.y, engine_.memory); });
}

std::unique_ptr<Recording> Circuit::attach(Simulation& simulation,
                                           std::function<Digest()> state_hash,
                                           std::unique_ptr<Recording> recording) {
    grid_ = find_grid(simulation);
    if (!description_.harness.empty()) {
        attach_harness(recording != nullptr);
        recording = harness_->drive(std::move(recording));
    }
    if (const std::optional<SourcedText>& until = description_.until) {
        require_grid(until->where, "'until'");
        goal_ = blame(until->where, [&] {
            return make_goal(until->text, description_.harness.probes,
                             {*grid_, simulation.can_leap(), std::move(state_hash)}, engine_);
        });
        if (recording && simulation.can_leap()) {
            recording = without_idle_end(std::move(recording));
        }
    }

    see(0);
    return recording;
}

void Circuit::attach_harness(bool has_recording) {
    const Harness& harness = description_.harness;
    if (harness.probes.empty()) {
        require_grid(file_, "a port or read-out");
    } else {
        require_grid(harness.probes[0].where, "a probe");
    }
    harness_ = std::make_unique<AttachedHarness>(harness, *grid_, has_recording, warn_);
}

void Circuit::require_grid(const Location& where, std::string_view user) const {
    if (grid_ == nullptr) {
        throw no_grid(where, user);
    }
}

void Circuit::apply_edits(std::span<const CellEdit> edits, std::uint64_t tick) {
    for (const CellEdit& edit : edits) {
        if (grid_ == nullptr) {
            throw no_grid({}, fmt::format("the edit in tick {}", tick));
        }
        grid_->set(edit.position, edit.cell);
    }
}

std::uint64_t Circuit::next_tick(std::uint64_t tick) const {
    return std::min(harness_ ? harness_->next_tick(tick) : forever,
                    goal_ ? goal_->next_tick(tick) : forever);
}

void Circuit::see(std::uint64_t tick) {
    if (harness_) {
        harness_->see(tick);
    }
    if (goal_) {
        goal_->see(tick);
    }
}

void Circuit::finish(std::uint64_t tick) {
    if (harness_) {
        harness_->finish(tick);
    }
    if (harness_ && !description_.may_end_early) {
        harness_->doubt_unfed_ports(tick);
    }
}

void Circuit::input_ended(std::uint64_t tick, std::uint64_t limit) {
    if (goal_) {
        goal_->input_ended(tick, limit);
    }
}

std::uint64_t Circuit::last_tick() const {
    return goal_ ? goal_->last_tick() : forever;
}

std::optional<GoalOutcome> Circuit::outcome(std::uint64_t tick) const {
    if (!goal_) {
        return std::nullopt;
    }
    return GoalOutcome{*description_.until, goal_->reached(), goal_->outcome(tick)};
}

std::vector<Column> Circuit::columns() const {
    std::vector<Column> all = harness_ ? harness_->columns() : std::vector<Column>();
    if (goal_) {
        std::ranges::move(goal_->columns(), std::back_inserter(all));
    }
    return all;
}

BitsRead Circuit::bits_read() const {
    return harness_ ? harness_->bits_read() : BitsRead();
}

void Circuit::resume(std::uint64_t tick, const BitsRead& bits) {
    if (goal_ && !goal_->can_resume()) {
        throw Error("a cycle may have begun before the snapshot",
                    "look for it in a run from the start");
    }
    if (harness_) {
        harness_->resume(tick, bits);
    }
}

bool starts_as_pattern(InputFile& file) {
    return has_pattern_header(file);
}

bool holds_pattern(InputFile& file) {
    return is_pattern(file);
}

void require_engine(std::string_view name) {
    make_engine({std::string(name)});
}

}  // namespace ticktape
