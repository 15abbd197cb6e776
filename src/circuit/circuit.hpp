// All that a run has to do with a grid: its pattern, edits, ports, probes, read-outs and `until`.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <ticktape/model/model.hpp>

#include "base/error.hpp"
#include "base/io/input_file.hpp"
#include "circuit/harness.hpp"
#include "input/recording.hpp"
#include "sim/model/simulation.hpp"
#include "table/watcher.hpp"

namespace ticktape {

class AttachedHarness;
class Goal;
struct PatternOptions;

struct CircuitDescription {
    InputRef pattern;                  ///< The grid at tick 0.
    std::optional<Point> random_size;  ///< A width and a height, in place of `pattern`.
    std::string dialect;               ///< A text pattern's dialect; empty to guess it.
    std::string alphabet;              ///< In place of a dialect: the head, tail and conductor.
    std::string palette;               ///< An image's palette; empty to guess it.
    Harness harness;                   ///< Ports, probes and read-outs.
    std::optional<SourcedText> until;  ///< A probe's name, or `cycle`.
    bool may_end_early = false;  ///< Whether the run is meant to end before its ports are fed.

    [[nodiscard]] bool has_grid() const { return pattern || random_size; }

    /// Whether a port, a read-out or `until` has a say in the length of a run.
    [[nodiscard]] bool sets_length() const { return until || harness.has_schedule(); }

    /// Whether the description has more than a pattern's file, which is all that an outside program
    /// can be given.
    [[nodiscard]] bool needs_model() const {
        return until || !harness.empty() || pattern.is_quoted();
    }

    /// The options for reading the pattern into a grid of at most `memory` bytes.
    [[nodiscard]] PatternOptions pattern_options(std::uint64_t memory, const Warn& warn) const;

    /// Throws Error if there is no palette of that name.
    void set_palette(std::string_view name);
};

/// How a run with an `until` has ended.
struct GoalOutcome {
    SourcedText until;
    bool reached = false;
    std::string text;  ///< The outcome in words, for people.
};

/// A description at work on one run. Every run has one, which does nothing if the model has no
/// grid. All of the functions may throw Error.
class Circuit final : public Watcher {
public:
    /// `file` is blamed for what has no place of its own.
    Circuit(CircuitDescription description, Location file, EngineOptions engine, Warn warn);
    Circuit(const Circuit&) = delete;
    Circuit& operator=(const Circuit&) = delete;
    ~Circuit() override;

    /// Puts the pattern into the grid of `simulation`, which has not started yet.
    void lay_out(Simulation& simulation) const;

    /// Attaches to `simulation`, which must outlive the circuit. Returns `recording`, which may be
    /// null, with the ports' pulses in it.
    std::unique_ptr<Recording> attach(Simulation& simulation, std::function<Digest()> state_hash,
                                      std::unique_ptr<Recording> recording);

    /// Carries out the edits of the input that leads to `tick`.
    void apply_edits(std::span<const CellEdit> edits, std::uint64_t tick);

    [[nodiscard]] std::uint64_t next_tick(std::uint64_t tick) const override;
    void see(std::uint64_t tick) override;
    void finish(std::uint64_t tick) override;

    /// Call it when no input will come after `tick`. The run ends at `limit` if not before.
    void input_ended(std::uint64_t tick, std::uint64_t limit);

    /// The tick at which `until` stops the run, or `forever` while there is none.
    [[nodiscard]] std::uint64_t last_tick() const;

    /// How the run has ended at `tick`; nothing without an `until`.
    [[nodiscard]] std::optional<GoalOutcome> outcome(std::uint64_t tick) const;

    /// The columns of the harness and of `until`, which read from this object.
    [[nodiscard]] std::vector<Column> columns() const;

    /// What a snapshot has to hold besides the grid.
    [[nodiscard]] BitsRead bits_read() const;
    void resume(std::uint64_t tick, const BitsRead& bits);

    /// The model's grid; null if it has none.
    [[nodiscard]] const Grid* grid() const { return grid_; }

private:
    [[nodiscard]] Grid starting_grid() const;
    void require_grid(const Location& where, std::string_view user) const;
    void attach_harness(bool has_recording);

    CircuitDescription description_;
    Location file_;
    EngineOptions engine_;
    Warn warn_;
    Grid* grid_ = nullptr;
    std::unique_ptr<AttachedHarness> harness_;  ///< Null if the description has no harness.
    std::unique_ptr<Goal> goal_;                ///< Null if the description has no `until`.
};

/// Whether `file` starts with the header of a pattern, which is quick to see.
bool starts_as_pattern(InputFile& file);

/// Whether the content of `file`, or failing that its name, is a pattern's.
bool holds_pattern(InputFile& file);

/// Throws Error if there is no engine of that name.
void require_engine(std::string_view name);

}  // namespace ticktape
