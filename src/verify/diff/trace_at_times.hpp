// One trace, read at the times of another.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "table/files/trace_source.hpp"
#include "verify/diff/options.hpp"

namespace ticktape {

/// A trace that is keyed by time, and the medians of its first rows.
struct PacedTrace {
    TraceSource source;  ///< It can be reopened.
    double seconds_per_row = 0;
    double ticks_per_row = 0;            ///< 0 if it has no column `tick`.
    std::vector<double> tick_lengths{};  ///< Seconds, for each of those rows.
};

/// Throws Error.
PacedTrace pace_of(const TraceSource& source, const TableOptions& options);

/// How far a trace covers the times of another.
struct Coverage {
    std::optional<MomentSpan> span;
    bool is_whole = true;  ///< Whether their ends are no more than a row apart.
};

/// `own` as CSV. What no interpolation may hide comes out as a row that only one of the two has: a
/// hole in either, a NaN, or an end that is too early. `options` and `coverage` must outlive it,
/// and the latter is known once it has been read. Throws Error.
std::unique_ptr<Source> trace_at_times(const PacedTrace& own, const PacedTrace& other,
                                       const DiffOptions& options, Coverage& coverage);

}  // namespace ticktape
