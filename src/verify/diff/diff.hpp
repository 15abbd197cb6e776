// Comparing two traces, from any program.
#pragma once

#include "table/files/trace_source.hpp"
#include "verify/diff/difference.hpp"
#include "verify/diff/row_pair.hpp"

namespace ticktape {

/// Sees every row, which makes a comparison as slow as parsing both traces.
class DiffObserver {
public:
    virtual ~DiffObserver() = default;

    /// Called first, and again if the comparison has to start over.
    virtual void start() = 0;

    /// Asked before each tick, with whether only one trace has it. One that is not wanted is not
    /// compared either, so the result of the comparison is then of no use.
    virtual bool wants(const Moment& /*moment*/, bool /*is_lone*/) { return true; }

    /// `is_missing` says that one trace lacks the row in a tick that both have, and that this
    /// counts as a difference. The row's columns may have grown since the last call.
    virtual void see(const RowPair& row, bool is_missing) = 0;
};

/// Compares two files or tables. It matches columns by name and rows by key and entity, and
/// `judge`s the cells. Memory does not grow with the traces, unless their rows have to be sorted.
/// `names` stand for them in the result, if given.
///
/// Throws Error on a malformed row, a repeated key, an option that matches no column, and if there
/// is nothing to compare.
Difference diff_traces(TraceSource a, TraceSource b, const DiffOptions& options = {},
                       const Both<std::string>& names = {}, DiffObserver* observer = nullptr);

/// The Error for traces of which `--overlap` leaves nothing.
Error nothing_in_common(const DiffOptions& options);

}  // namespace ticktape
