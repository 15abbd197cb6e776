// The part of a scenario that tools vary from one run to the next.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <ticktape/model/model.hpp>

#include "base/error.hpp"
#include "base/line_pattern.hpp"
#include "input/clip.hpp"
#include "input/timing.hpp"
#include "table/table_options.hpp"
#include "table/watcher.hpp"

namespace ticktape {

class ProgramPool;

/// What is run.
struct SubjectChoice {
    /// By default the only model, or the first that takes the grid.
    std::optional<SourcedText> model;
    std::optional<SourcedText> preset;     ///< By default the model's first.
    std::vector<SourcedText> assignments;  ///< `KEY=VALUE`; later ones win.

    /// An outside program for the shell, in place of the model.
    std::optional<std::string> command;
    double timeout = 60;               ///< Seconds for one run of the program.
    std::vector<LinePattern> fail_on;  ///< What no line of the program's log may have.
    bool is_fresh = false;             ///< Whether each run has to get a process of its own.
    bool is_other_build = false;       ///< Whether the command is that of `--against-exec`.
};

/// Which ticks get a row. The last tick of a run always does.
struct RowChoice {
    std::uint64_t every = 1;  ///< Ticks from one row to the next.
    std::uint64_t from = 0;   ///< The tick of the first row.
    bool last_only = false;   ///< Whether no other tick gets one.

    [[nodiscard]] bool skips_ticks() const { return every > 1 || from > 0 || last_only; }

    /// The first tick from `tick` on that gets a row, if the run goes on that long.
    [[nodiscard]] std::uint64_t first_from(std::uint64_t tick) const {
        if (last_only) {
            return forever;
        }
        if (tick <= from || every == 1) {
            return std::max(tick, from);
        }
        return tick + (every - (tick - from) % every) % every;
    }
};

/// Which columns follow the tick.
struct ColumnChoice {
    std::optional<SourcedText> list;    ///< Names or globs. By default the subject's usual ones.
    bool has_time = false;              ///< Whether every row also gets the seconds so far.
    bool hashes_skipped_ticks = false;  ///< Whether rows that skip ticks get a hash of those.
    bool has_other_lines = false;       ///< Whether the usual ones include a program's other text.
    bool golden_lacks_other_lines = false;

    static ColumnChoice none() { return {SourcedText{"tick", {}}}; }
};

/// A model's run at one tick, held in memory.
struct Checkpoint {
    std::uint64_t tick = 0;
    RunClock clock;
    std::string state;  ///< From a `StatePacker`.
};

struct RunPlan {
    SubjectChoice subject;
    RowChoice rows;
    ColumnChoice columns;
    TableOptions table;  ///< How a program's trace is read. Its `entity` is for a model too.
    std::optional<std::uint64_t> ticks;  ///< By default as many as the input has.
    const Clip* clip = nullptr;          ///< In place of the recording. It must outlive the run.
    const Checkpoint* start = nullptr;   ///< Optional: `clip` goes on from there.
    EngineOptions engine;                ///< How a grid is computed.
    bool with_readouts = true;           ///< Whether the circuit's read-outs take part.
    ProgramPool* pool = nullptr;       ///< Optional: where a program may stay alive after the run.
    std::uint64_t rollback_depth = 0;  ///< Ticks that a program goes ahead and back before each.
};

}  // namespace ticktape
