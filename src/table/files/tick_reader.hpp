// A trace of any kind, tick by tick.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "table/files/tick_scanner.hpp"
#include "table/files/trace_source.hpp"

namespace ticktape {

class RowArranger;

/// Ticks come in rising order, each once, with their rows arranged. Columns may be added with any
/// tick. All of the functions may throw Error. Two readers on two threads share no cache line.
class alignas(128) TickReader {
public:
    TickReader(TraceSource source, TableOptions options);
    TickReader(const TickReader&) = delete;
    TickReader& operator=(const TickReader&) = delete;
    ~TickReader();

    /// Puts the next tick in `tick`, and reuses the memory of what was there. False at the end.
    /// Throws OutOfOrder, unless the source is known to need sorting.
    bool read(TickRows& tick);

    /// Whether `read` has no more to give.
    [[nodiscard]] bool is_at_end() const { return held_.empty() && scanner_.upcoming() == nullptr; }

    [[nodiscard]] const FileColumns& columns() const { return scanner_.columns(); }
    [[nodiscard]] bool names_cells() const { return scanner_.names_cells(); }
    [[nodiscard]] const TableOptions& options() const { return options_; }
    [[nodiscard]] RowReader& row_reader() const { return scanner_.reader(); }
    [[nodiscard]] const Location& name() const { return source_.name(); }

    /// About the first line that was skipped or dropped, and might have been meant as a row.
    [[nodiscard]] std::optional<Warning> doubt() const;

    /// The next tick, if the last row that was taken from the file is its first. Otherwise null.
    [[nodiscard]] const Moment* upcoming() const;

    /// Says that the caller has taken the ticks from `upcoming` to `last` directly from the file.
    void resume_after(const Moment& last);

private:
    bool read_sorted(TickRows& tick);
    void hold(TickRows& run);
    void require_rising(const Moment& moment, std::uint64_t line) const;

    TraceSource source_;
    TableOptions options_;
    TickScanner scanner_;
    std::unique_ptr<RowArranger> arranger_;
    std::optional<Moment> last_;  ///< The last tick that was handed out.

    std::size_t room_to_sort_;  ///< Bytes.
    std::map<Moment, TickRows> held_;
    std::size_t held_bytes_ = 0;
    bool has_gone_back_ = false;  ///< Whether a tick has come again after another.
};

/// What is known of a trace once it has been read to its end.
struct TraceOutline {
    std::optional<MomentSpan> span;  ///< Nothing if it has no rows.
    std::uint64_t last_line = 0;     ///< Where its last tick starts.
    std::vector<std::string> columns;
    std::optional<Warning> doubt;  ///< As `TickReader::doubt`.
};

/// Reads the trace through, which also teaches `source` whether it needs sorting. Throws Error.
TraceOutline outline_of(TraceSource source, const TableOptions& options);

}  // namespace ticktape
