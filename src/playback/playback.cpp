#include "playback/playback.hpp"

#include <algorithm>
#include <memory>
#include <utility>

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

/// The input as on a tape, with a line for each action.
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
    std::uint64_t last_tick_ = 0;  ///< The last tick that `input_` is for.
};

bool has_key_in_seconds(const TableOptions& table) {
    const std::string key = table.key_name();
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

PlayedTrace played_run(CheckedRun& run, std::string label) {
    Subject& subject = run.subject();
    PlayedRun played{
        &run.table(), [&subject] { return subject.feed().clock().seconds(); },
        [&subject] { return subject.tick() > 0 ? played_input(subject.feed().input()) : ""; }};
    if (const Grid* grid = subject.grid(); grid != nullptr && is_small_enough(*grid)) {
        played.cells = [grid](const CellVisitor& visit) { grid->for_each_cell(visit); };
    }
    return {.label = std::move(label), .run = std::move(played)};
}

PlayedTrace played_file(TraceSource source, std::string label, const TableOptions& table,
                        const Scenario& background) {
    const double rate = has_key_in_seconds(table) ? 1 : rate_of_run(background);
    return {.label = std::move(label), .file = PlayedFile{std::move(source), rate}};
}

void show_input(PlayedFile& file, const TableOptions& table, const Scenario& background) {
    if (!background.input.recording || background.input.is_piped() || has_key_in_seconds(table)) {
        return;
    }
    file.input = [follower = std::make_shared<InputFollower>(
                      open_input(background, background.plan, ignore_warning))](double tick) {
        return follower->at(tick);
    };
}

std::vector<FrameMark> marks_of(std::span<const Violation> violations) {
    constexpr std::size_t most_marks = 32;
    std::vector<FrameMark> marks;
    for (const Violation& violation : violations) {
        if (marks.size() == most_marks) {
            break;
        }
        FrameMark& mark = marks.emplace_back(
            FrameMark{static_cast<double>(violation.tick), describe(violation), violation.entity});
        mark.phase = violation.phase;
        if (!violation.is_of_rule) {
            mark.columns.push_back(violation.column);
        }
        for (const auto& part : violation.parts) {
            mark.columns.push_back(part.first);
        }
    }
    return marks;
}

FrameOptions options_for_report(const Difference* difference, std::span<const Violation> violations,
                                const Scenario& background) {
    FrameOptions options{.most_bytes = limits::charted_bytes,
                         .most_entities = limits::reported_entities,
                         .marks = marks_of(violations),
                         .is_for_report = true};
    if (difference != nullptr) {
        options.keep(*difference);
    }
    for (FrameMark& mark : options.marks) {
        if (mark.from && !background.input.is_piped()) {
            const std::string text = describe_input_at(*difference, background);
            mark.input = text.substr(text.find('\n') + 1);  // Without its heading.
        }
    }
    std::ranges::stable_sort(options.marks, {}, &FrameMark::key);
    return options;
}

StageOptions stage_of(const Scenario& scenario, std::span<const ModelType> models,
                      const TraceSpace& space) {
    StageOptions options{.up = space.up, .path = space.path, .scene = scenario.scene.get().get()};
    const ModelType* const model = find_chosen_model(scenario, models);
    if (model != nullptr && (model->takes_scene || !scenario.scene)) {
        const Setup setup(scenario, scenario.plan.subject, *model, choose_rate(scenario, {}), false,
                          {});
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

StageOptions stage_for_report(const Scenario& scenario, std::span<const ModelType> models,
                              const TraceSpace& space) {
    try {
        return stage_of(scenario, models, space);
    } catch (const Error&) {
        return {.up = space.up, .path = space.path};
    }
}

}  // namespace ticktape
