// A trace before it is read: a file, a pipe, or a table such as a run.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "table/formats/layout.hpp"

namespace ticktape {

/// Thrown for a tick that comes after a later one has been handed out.
class OutOfOrder : public Error {
    using Error::Error;
};

/// Copies of a source stand for the same trace. The functions throw Error.
class TraceSource {
public:
    /// `file` is unread.
    TraceSource(InputFile file);  // NOLINT(*-explicit-*): a file is a trace.

    /// `table` is unread, and must outlive the source. `name` stands for it in messages.
    TraceSource(Table& table, std::string name);

    [[nodiscard]] const Location& name() const;

    /// Whether `open` may be called more than once.
    [[nodiscard]] bool can_reopen() const;

    /// Copies an unread pipe to a temporary file, so that it can be reopened. A table stays as it
    /// is.
    void keep();

    /// The layout of a file or a pipe.
    [[nodiscard]] Layout layout(const TableOptions& options);

    /// The rows from their start. `options` must outlive the reader.
    std::unique_ptr<RowReader> open(const TableOptions& options);

    /// Whether `read_in_any_order` has found that the ticks have to be sorted.
    [[nodiscard]] bool needs_sorting() const;

    friend void read_in_any_order(std::span<TraceSource> sources,
                                  const std::function<void()>& read);

private:
    struct Trace;

    InputFile& unread();
    InputFile take_file();

    std::shared_ptr<Trace> trace_;
};

/// Calls `read`, which opens the sources. If it throws OutOfOrder and they can be reopened, they
/// are sorted in memory from then on, and `read` is called again.
void read_in_any_order(std::span<TraceSource> sources, const std::function<void()>& read);

}  // namespace ticktape
