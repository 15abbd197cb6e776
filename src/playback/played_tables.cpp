#include "playback/played_tables.hpp"

#include <algorithm>
#include <memory>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ticktape/wireworld/grid.hpp>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "input/formats/tape_line.hpp"
#include "run/loop/setup.hpp"
#include "run/scenario/choices.hpp"
#include "run/scenario/scenario_input.hpp"

namespace ticktape {
namespace {

/// As on a tape, with a line for each action.
std::string played_input(const Input& input) {
    constexpr std::size_t most_actions = 12;
    std::vector<std::string> actions = tape_actions(input);
    actions.resize(std::min(actions.size(), most_actions));
    return fmt::format("{}", fmt::join(actions, "\n"));
}

/// Reads a recording on to ever later ticks.
class InputFollower {
public:
    explicit InputFollower(std::unique_ptr<Recording> recording)
        : recording_(std::move(recording)) {}

    std::string at(double tick) {
        while (recording_ && static_cast<double>(last_tick_) < tick) {
            const std::uint64_t ticks = recording_->next(input_);
            last_tick_ += ticks;
            if (ticks == 0) {
                recording_.reset();
            }
        }
        return recording_ && tick > 0 ? played_input(input_) : "";
    }

private:
    std::unique_ptr<Recording> recording_;
    Input input_;
    std::uint64_t last_tick_ = 0;  ///< That `input_` is for.
};

bool has_key_in_seconds(const Table& table) {
    const std::string& key = table.columns()[table.key_column()].name;
    return equal_ignoring_case(key, time_column_name) || equal_ignoring_case(key, "t") ||
           equal_ignoring_case(key, "seconds");
}

bool is_small_enough(const Grid& grid) {
    return grid.count(Cell::conductor) + grid.count(Cell::head) + grid.count(Cell::tail) <=
           limits::played_cells;
}

}  // namespace

ColumnChoice columns_to_play(Subject& subject, const Scenario& scenario,
                             std::vector<std::string> others) {
    std::vector<std::string> patterns;
    for (const Column& column : subject.trace_columns({})) {
        patterns.push_back(column.name);
    }
    for (const Expectation& expectation : scenario.criteria.expectations) {
        const std::string columns = in_terms_of_columns(expectation).columns;
        for (const std::string_view pattern : split(columns, ',')) {
            if (pattern != "*") {
                others.emplace_back(pattern);
            }
        }
    }
    for (const std::string& pattern : others) {
        try {
            if (!subject.select(pattern).empty()) {
                patterns.push_back(pattern);
            }
        } catch (const Error&) {
            continue;  // The subject has no such column.
        }
    }
    return {SourcedText{fmt::format("{}", fmt::join(patterns, ",")), scenario.file}};
}

PlayedTable played_run(CheckedRun& run, std::string label, std::string_view key) {
    Subject& subject = run.subject();
    Table& table = run.table();
    const std::optional<std::size_t> key_column =
        key.empty() ? table.key_column() : table.columns().find(key);
    if (!key_column) {
        throw Error({"--key"}, "there is no column " + quote(key), "a run has tick and time");
    }
    PlayedTable played{&table, std::move(label), *key_column,
                       [&subject](double) { return subject.feed().clock().seconds(); },
                       [&subject](double) {
                           return subject.tick() > 0 ? played_input(subject.feed().input()) : "";
                       }};
    if (const Grid* grid = subject.grid(); grid != nullptr && is_small_enough(*grid)) {
        played.cells = [grid](const CellVisitor& visit) { grid->for_each_cell(visit); };
    }
    return played;
}

PlayedTable played_file(Table& table, std::string label, const Scenario& background) {
    PlayedTable played{&table, std::move(label), table.key_column(), nullptr};
    if (has_key_in_seconds(table)) {
        played.seconds = [](double key) { return key; };
        return played;
    }
    played.seconds = [&table, time = table.columns().find(time_column_name),
                      rate = rate_of_run(background)](double key) {
        const Reading given = time ? table.reading(*time) : Reading{};
        return given.finite() ? given.value : key / rate;
    };
    return played;
}

void show_input(PlayedTable& played, const Scenario& background) {
    if (!background.input.recording || background.input.is_piped() ||
        has_key_in_seconds(*played.table)) {
        return;
    }
    played.input = [follower = std::make_shared<InputFollower>(
                        open_input(background, background.plan, ignore_warning))](double tick) {
        return follower->at(tick);
    };
}

StageOptions stage_of(const Scenario& scenario, std::span<const ModelType> models,
                      const TraceSpace& space) {
    StageOptions options{.up = space.up, .path = space.path, .scene = scenario.scene.get().get()};
    const ModelType* const model = find_chosen_model(scenario, models);
    if (model != nullptr && (model->takes_scene || !scenario.scene)) {
        const Setup setup(scenario, scenario.plan.subject, *model, choose_rate(scenario, {}), {});
        options.appearance = setup.create()->appearance();
    }
    options.appearance.is_left_handed |= space.is_left_handed;
    const auto add_label = [&](const std::string& name, Point position) {
        options.grid_labels.push_back(
            {name, static_cast<double>(position.x), static_cast<double>(position.y)});
    };
    for (const Port& port : scenario.circuit.harness.ports) {
        add_label(port.name, *port.position);
    }
    for (const Probe& probe : scenario.circuit.harness.probes) {
        add_label(probe.name, probe.position);
    }
    return options;
}

}  // namespace ticktape
