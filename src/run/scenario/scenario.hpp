// Everything that defines a run, gathered from a file and from flags.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include <ticktape/error.hpp>

#include "base/io/output_file.hpp"
#include "circuit/circuit.hpp"
#include "input/adaptors.hpp"
#include "run/scenario/options.hpp"
#include "run/scenario/run_plan.hpp"
#include "run/scenario/scene_ref.hpp"
#include "verify/diff/options.hpp"
#include "verify/expect/expectation.hpp"

namespace ticktape {

/// A recording, and what its format leaves unsaid.
struct InputDescription {
    InputRef recording;                         ///< Empty if the run has none.
    InputRef second_recording;                  ///< Another device's, to be merged in.
    std::optional<std::int64_t> second_offset;  ///< Microseconds by which that starts later.
    Remap remap;                                ///< Other names for its controls.
    std::optional<Point> pointer;               ///< Where the pointer starts, in pixels.
    std::optional<std::uint64_t> first_frame;   ///< The file's number for tick 1.
    std::optional<std::uint64_t> take;          ///< Which of the file's recordings, from 1.
    std::optional<double> rate;                 ///< Ticks a second, in place of the file's.
    std::optional<double> replay_rate;          ///< The rate before any flag replaced it.
    std::optional<Timing> timing;               ///< What a row of it is.
    bool replay_resamples = false;              ///< Whether the replay itself asks to resample.
    std::optional<double> jitter;               ///< The share by which ticks differ in length.
    std::uint64_t jitter_seed = 1;              ///< Chooses the jittered lengths.

    /// Whether it can be read only once.
    [[nodiscard]] bool is_piped() const {
        return recording.is_pipe() || second_recording.is_pipe();
    }
};

/// Another build or a second set of parameters, which the run should agree with.
struct Against {
    std::optional<std::string> command;    ///< Starts the other build.
    std::optional<SourcedText> preset;     ///< In place of the run's own.
    std::vector<SourcedText> assignments;  ///< After the run's own.

    [[nodiscard]] bool given() const { return command || preset || !assignments.empty(); }
};

/// What a run is checked against, besides its golden.
struct Criteria {
    NamedItems<Expectation> expectations;     ///< In the order in which they were given.
    std::vector<ColumnTolerance> tolerances;  ///< For the golden, and for `against`.
    Rotations rotations;                      ///< For the golden, and for `against`.
    Against against;
    bool shapes_golden = false;  ///< Whether the replay has a `[trace]`.
    std::string golden_set;      ///< Empty for the usual goldens.
};

/// A snapshot to go on from.
struct Resume {
    InputRef snapshot;     ///< Empty for a run from tick 0.
    bool is_bare = false;  ///< Whether it is all that is known of the run before it.
};

/// A scenario that is still being made. Whoever is handed one keeps it as a `Scenario`.
struct ScenarioDraft {
    Location file;               ///< For messages about the scenario as a whole.
    std::filesystem::path path;  ///< The scenario's file; empty if there is none.
    RunPlan plan;                ///< As the user gave it.
    InputDescription input;
    SceneRef scene;
    CircuitDescription circuit;
    Criteria criteria;
    Definitions definitions;
    Resume resume;
    Doubts allowed;
    std::vector<OptionValue>
        values;  ///< All that was said, in order, so that it can be written down.
};

/// A tool that runs a scenario in another way makes a `RunPlan` of its own.
using Scenario = const ScenarioDraft;

/// Whether a clip, a recording, a port or a read-out gives the run a length.
bool has_input(const Scenario& scenario, const RunPlan& plan);

/// Whether the command line, and not just a replay, has given an option of that group.
bool has_flag_of(const Scenario& scenario, OptionGroup group);

/// The Error for a run that has neither input nor a number of ticks.
Error no_length(const Scenario& scenario);

/// Raises a doubt for each flag that lacks what it would act on.
void doubt_idle_flags(const Scenario& scenario, const Warn& warn);

/// Every file that the scenario names, and each word of its command, which may name one.
FilesInUse files_of(const Scenario& scenario);

}  // namespace ticktape
