// From one trace or two to frames. Two are paired and judged by `diff`, and by nothing else.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include <ticktape/cell.hpp>
#include <ticktape/geometry.hpp>

#include "table/files/trace_source.hpp"
#include "verify/diff/difference.hpp"
#include "view/frames/scout.hpp"
#include "view/frames/thinner.hpp"

namespace ticktape {

using CellVisitor = std::function<void(Point, Cell)>;

struct PlayedFile {
    TraceSource source;
    double rate = 1;  ///< Keys a second, for rows that have no `time`.
    std::function<std::string(double key)> input{};  ///< Optional. It is asked for ever later keys.
};

/// The first column of its table is the tick. The functions tell of the table's present row.
struct PlayedRun {
    Table* table = nullptr;
    std::function<double()> seconds;
    std::function<std::string()> input;
    std::function<void(const CellVisitor&)> cells{};  ///< Optional: those of a grid, row by row.
};

/// A file or a run.
struct PlayedTrace {
    std::string label;
    std::optional<PlayedFile> file{};
    std::optional<PlayedRun> run{};
};

struct FrameOptions {
    std::size_t most_bytes = 0;  ///< In memory.
    std::size_t most_entities = 1000;
    std::vector<std::string> columns{};  ///< Names or globs. By default all, up to a limit.
    std::vector<FrameMark> marks{};      ///< Their entities and columns are never left out.
    std::set<std::string, std::less<>> kept_entities{};  ///< More that are never left out.
    std::set<std::string, std::less<>> kept_columns{};
    bool marks_difference = false;  ///< Whether to add a mark where the traces first differ or end.
    bool is_for_report = false;

    /// Adds the marks of a difference, and keeps its entities and columns as far as the limits go.
    void keep(const Difference& difference);
};

struct ThinnedFrames : Frames {
    Thinner thinner;                       ///< To thin them further.
    std::optional<Difference> difference;  ///< Of two traces.
};

/// `comparison` says how the traces are read, and how two are compared. There is at least one
/// frame. Throws Error, and what a run throws.
ThinnedFrames read_frames(std::span<const PlayedTrace> traces, DiffOptions comparison,
                          const FrameOptions& options);

/// The same for two files that `scout` has seen as they were compared, with that result.
ThinnedFrames read_frames(std::span<const PlayedTrace> traces, DiffOptions comparison,
                          const FrameOptions& options, Scout& scout, const Difference& difference);

/// Where the traces first differ, and where a cause sets in later.
std::vector<FrameMark> marks_of(const Difference& difference);

/// More entities could not be told apart by their colours.
inline constexpr std::size_t most_featured = 6;

/// The entities that differ first, each with the phase in which it does, up to `most_featured`.
std::vector<std::string> featured_entities(const Difference& difference);

}  // namespace ticktape
