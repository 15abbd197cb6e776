// Runs, files and failures, with all that a player can show of them.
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
    std::vector<std::string> path{};  ///< The columns of a position, if their names are unusual.
};

// What these take by reference must outlive what they return. All may throw Error.

/// A golden may keep only a digest, and what a replay expects may be of hidden columns. So this has
/// the subject's usual columns, those of the expectations, and those of `others` that it has.
ColumnChoice columns_to_play(Subject& subject, const Scenario& scenario,
                             std::vector<std::string> others);

/// A run with its input, its own clock and its grid.
PlayedTrace played_run(CheckedRun& run, std::string label);

/// `background` gives the rate, unless the key is named like a time and so is in seconds.
PlayedTrace played_file(TraceSource source, std::string label, const TableOptions& table,
                        const Scenario& background);

/// Gives a file the input of `background`, if that has a recording and the file goes by ticks.
void show_input(PlayedFile& file, const TableOptions& table, const Scenario& background);

/// A mark at the tick of each violation.
std::vector<FrameMark> marks_of(std::span<const Violation> violations);

/// For the frames of a report, which has little room. `difference` may be null. Its first trace is
/// the old one, and so the ghost.
FrameOptions options_for_report(const Difference* difference, std::span<const Violation> violations,
                                const Scenario& background);

/// The scene, the ports and probes, and how the scenario's model looks if it has one.
StageOptions stage_of(const Scenario& scenario, std::span<const ModelType> models,
                      const TraceSpace& space);

/// Like `stage_of`, but it leaves out a scene that cannot be read, such as one in a game's own
/// format.
StageOptions stage_for_report(const Scenario& scenario, std::span<const ModelType> models,
                              const TraceSpace& space);

/// What `make` returns, or else nothing. A run that cannot be shown must not cost the whole report.
template <class Make>
auto if_possible(Make make) -> decltype(make()) {
    try {
        return make();
    } catch (const ProgramFailure&) {
        return {};
    } catch (const Error&) {
        return {};
    }
}

}  // namespace ticktape
