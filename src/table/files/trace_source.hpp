// A trace before it is read: a file, a pipe, or a table such as a run.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "table/formats/layout.hpp"

namespace ticktape {

/// What only reading a trace can show, and a reader has to know from the start.
struct TraceQuirks {
    bool is_out_of_order = false;
    bool has_hexadecimal_keys = false;
    std::string first_key;
};

/// Thrown by a reader that has just noted a quirk. The message is for a trace that cannot be read
/// again.
class ReadAgain : public Error {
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

    [[nodiscard]] TraceQuirks& quirks() const;

private:
    struct Trace;

    InputFile& unread();
    InputFile take_file();

    std::shared_ptr<Trace> trace_;
};

/// Calls `read`, which opens the sources, and again after each new quirk if they can be reopened.
void read_in_any_order(std::span<TraceSource> sources, const std::function<void()>& read);

}  // namespace ticktape
