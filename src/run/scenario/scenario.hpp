// Everything that defines a run, gathered from a file and from flags.
#pragma once

#include <functional>

#include <ticktape/cell.hpp>
#include <ticktape/wireworld/engine_options.hpp>

#include "circuit/harness.hpp"
#include "input/adaptors.hpp"
#include "input/clip.hpp"
#include "verify/diff/options.hpp"
#include "verify/expect/expectation.hpp"
#include "wireworld/formats/pattern.hpp"

namespace ticktape {

class Scene;

/// Text that can only be checked once the model is known, with its place for the message.
struct SourcedText {
    std::string text;
    Location where;
};

/// An input that is opened when the run starts: a file, or text quoted in a replay.
struct InputRef {
    std::filesystem::path path;  ///< Empty for quoted text.
    Location where;
    std::function<InputFile()> open;

    explicit operator bool() const { return open != nullptr; }

    /// Whether it can be opened only once.
    [[nodiscard]] bool is_pipe() const {
        return !path.empty() && (path == "-" || std::filesystem::is_other(path));
    }

    /// The input itself, for messages.
    [[nodiscard]] Location name() const { return path.empty() ? where : Location{path.string()}; }
};

/// Which rows and columns a trace has.
struct TraceShape {
    std::uint64_t every = 1;
    std::uint64_t from = 0;
    std::optional<SourcedText> columns{};
    bool strict = false;       ///< Whether an outside program has to print all the columns.
    bool from_replay = false;  ///< Whether the replay has a `[trace]`.
};

/// A second set of parameters, which the run should agree with.
struct Against {
    std::optional<SourcedText> preset;
    std::vector<SourcedText> assignments;  ///< After the run's own.

    [[nodiscard]] bool given() const { return preset || !assignments.empty(); }
};

struct ScenarioOption;

/// What has been said, so that it can be written down again.
struct AppliedOption {
    const ScenarioOption* option;
    std::string text;
    std::filesystem::path folder;
};

struct Scenario {
    Location file;
    std::optional<SourcedText> model;
    std::optional<SourcedText> preset;
    std::vector<SourcedText> assignments;  ///< `KEY=VALUE`; later ones win.
    std::optional<std::string> exec;       ///< A shell command, in place of the model.
    double timeout = 60;                   ///< Seconds, for that.
    std::optional<double> rate;
    std::optional<std::uint64_t> ticks;

    InputRef recording;
    std::shared_ptr<const Clip> clip;           ///< Input in memory, in place of `recording`.
    InputRef second_recording;                  ///< Another device's, to be merged in.
    std::optional<std::int64_t> second_offset;  ///< Microseconds.
    Remap remap;
    std::optional<Point> pointer;
    std::optional<std::uint64_t> first_frame;

    InputRef scene;
    std::shared_ptr<const Scene> loaded_scene;  ///< `scene`, if it has been read for many runs.
    InputRef grid;
    std::optional<Point> random_grid;  ///< A width and a height, in place of `grid`.
    std::string dialect;
    std::string palette;
    Harness harness;
    std::optional<SourcedText> until;
    EngineOptions engine;

    TraceShape trace;
    std::vector<Expectation> expectations;
    std::vector<ColumnTolerance> tolerances;
    Against against;

    InputRef resume;
    bool knows_start = true;  ///< False for a bare snapshot, which stands for the run before it.

    std::vector<AppliedOption> applied;

    [[nodiscard]] bool has_grid() const { return grid || random_grid; }

    /// Whether the run ends with its recording, and not with a port, a read-out or `until`.
    [[nodiscard]] bool ends_with_recording() const { return !until && !harness.has_schedule(); }

    /// Whether a recording, a port or a read-out gives the run a length.
    [[nodiscard]] bool has_input() const { return clip || recording || harness.has_schedule(); }

    /// The clip or the recording; null if there is neither. Throws Error.
    [[nodiscard]] std::unique_ptr<Recording> open_input(const Warn& warn) const;

    /// Null if there is none. Throws Error.
    [[nodiscard]] std::shared_ptr<const Scene> open_scene() const;
    void read_scene_once() { loaded_scene = open_scene(); }

    [[nodiscard]] PatternOptions pattern_options(const Warn& warn) const {
        return {engine.memory, dialect, palette, warn};
    }
};

/// Where the text of an option was written.
struct Origin {
    Location where;
    std::filesystem::path folder;  ///< That relative paths start from.
};

/// One thing that a flag, a replay's key, or both can say about a scenario.
struct ScenarioOption {
    std::string_view flag;        ///< Without its dashes; empty if there is none.
    std::string_view replay_key;  ///< Empty if only the command line can say it.
    std::string_view value_name;
    std::string_view help;

    /// Throws Error on bad text.
    void (*apply)(Scenario& scenario, std::string_view text, const Origin& origin);

    /// Whether the value is `NAME=...` and may be given many times. A replay has a table for it.
    [[nodiscard]] bool is_table() const { return value_name.find('=') != std::string_view::npos; }
};

std::span<const ScenarioOption> scenario_options();

/// Throws Error.
void apply_option(Scenario& scenario, const ScenarioOption& option, std::string_view text,
                  const Origin& origin);

/// As if a replay had `text` for that key, which must be one. Throws Error.
void apply_replay_key(Scenario& scenario, std::string_view key, std::string_view text,
                      const Location& where);

/// An option as given on the command line.
struct Override {
    const ScenarioOption* option;
    std::string text;
};

/// `flag` must be that of an option.
Override make_override(std::string_view flag, std::string text);

/// Throws Error.
void apply_overrides(Scenario& scenario, std::span<const Override> overrides);

/// Reads a replay, or wraps a bare recording, pattern or snapshot, on top of `scenario`. `file` is
/// `path`, opened. Throws Error.
Scenario read_scenario(const std::filesystem::path& path, InputFile file, Scenario scenario = {});

/// The same, with `overrides` applied.
Scenario load_scenario(const std::filesystem::path& path, std::span<const Override> overrides);

/// Applies `overrides` for a picture or a waveform, which a replay's `[trace]` would leave gaps in.
Scenario unthinned(Scenario scenario, std::span<const Override> overrides);

}  // namespace ticktape
