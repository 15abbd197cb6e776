// A trace of any kind, tick by tick.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "table/files/row_arranger.hpp"
#include "table/files/tick_sorter.hpp"
#include "table/files/trace_source.hpp"

namespace ticktape {

/// Ticks come in rising order, each once, with their rows arranged. Columns may be added with any
/// tick. All of the functions may throw Error. Two readers on two threads share no cache line.
class alignas(128) TickReader {
public:
    TickReader(TraceSource source, TableOptions options);
    TickReader(const TickReader&) = delete;
    TickReader& operator=(const TickReader&) = delete;

    /// Puts the next tick in `tick`, and reuses the memory of what was there. False at the end.
    /// Throws ReadAgain if it learns something about the trace that it had to know from the start.
    bool read(TickRows& tick);

    /// Whether `read` has no more to give.
    [[nodiscard]] bool is_at_end() const {
        return sorter_.is_empty() && scanner_.upcoming() == nullptr;
    }

    [[nodiscard]] const FileColumns& columns() const { return scanner_.columns(); }
    [[nodiscard]] bool names_cells() const { return scanner_.names_cells(); }
    [[nodiscard]] const TableOptions& options() const { return options_; }
    [[nodiscard]] RowReader& row_reader() const { return scanner_.reader(); }
    [[nodiscard]] const Location& name() const { return source_.name(); }

    [[nodiscard]] const TickScanner& scanner() const { return scanner_; }

    /// The first and the last tick that have been handed out.
    [[nodiscard]] std::optional<MomentSpan> span() const;

    /// About the rows that `Repeats::last` has dropped, where that may not be what was meant.
    [[nodiscard]] std::vector<Warning> warnings() const;

    /// The next tick, if the last row that was taken from the file is its first. Otherwise null.
    [[nodiscard]] const Moment* upcoming() const;

    /// Says that the caller has taken the ticks from `upcoming` to `last` directly from the file.
    void resume_after(const Moment& last);

private:
    [[noreturn]] void refuse_order(const TickRows& tick);

    TraceSource source_;
    TableOptions options_;
    TickScanner scanner_;
    RowArranger arranger_;
    TickSorter sorter_;
    bool has_late_runs_;  ///< Whether the sorter has made its first pass.
    bool sorts_;
    std::optional<Moment> first_;
    std::optional<Moment> last_;  ///< The last tick that was handed out.
};

/// The reader's warnings, and one for its first other text.
std::vector<Warning> all_that_is_left_out(const TickReader& reader);

/// What is known of a trace once it has been read to its end.
struct TraceOutline {
    std::optional<MomentSpan> span;  ///< Nothing if it has no rows.
    std::uint64_t last_line = 0;     ///< Where its last tick starts.
    std::vector<std::string> columns;
    std::vector<Warning> warnings;  ///< About rows and other text that were left out.
};

/// Reads the trace through, which also teaches `source` whether it needs sorting. Throws Error.
TraceOutline outline_of(TraceSource source, const TableOptions& options);

}  // namespace ticktape
