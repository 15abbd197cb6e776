// Runs and files, with all that a player can show of them.
#pragma once

#include <span>
#include <string>

#include "run/criteria/checked_run.hpp"
#include "view/frames/frame_reader.hpp"
#include "view/stage/stage.hpp"

namespace ticktape {

/// What a trace does not say about its positions.
struct TraceSpace {
    UpAxis up = UpAxis::y;
    bool is_left_handed = false;
    std::vector<std::string> path{};  ///< The columns of a position, if their names do not tell.
};

// What these take by reference must outlive what they return. All may throw Error.

/// A golden may keep only a digest, and what a replay expects may be of hidden columns. So this has
/// the subject's usual columns, those of the expectations, and those of `others` that it has.
ColumnChoice columns_to_play(Subject& subject, const Scenario& scenario,
                             std::vector<std::string> others);

/// With its input, its own clock and its grid. `key` names the column to line it up by; it may be
/// empty.
PlayedTable played_run(CheckedRun& run, std::string label, std::string_view key = {});

/// `background` gives the rate. A column `time`, or a key that is named like a time, is in seconds.
PlayedTable played_file(Table& table, std::string label, const Scenario& background);

/// Gives a file the input of `background`, if that has a recording and the file goes by ticks.
void show_input(PlayedTable& played, const Scenario& background);

/// The scene, the ports and probes, and how the scenario's model looks if it has one.
StageOptions stage_of(const Scenario& scenario, std::span<const ModelType> models,
                      const TraceSpace& space);

}  // namespace ticktape
