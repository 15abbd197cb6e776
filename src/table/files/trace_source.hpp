// A trace that may have to be read more than once.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>

#include "base/io/input_file.hpp"
#include "base/io/scratch_file.hpp"

namespace ticktape {

/// The functions throw Error.
class TraceSource {
public:
    /// `file` is unread.
    TraceSource(InputFile file);  // NOLINT(*-explicit-*): a file is a trace that is read once.

    /// Whether `open` may be called again, and by several threads.
    [[nodiscard]] bool can_reopen() const { return path_.has_value(); }

    /// Makes that so, by copying a pipe to a temporary file. Call it before `open`.
    void keep();

    /// From its start.
    InputFile open();

    /// The file that `open` will give first, to be peeked at.
    [[nodiscard]] InputFile& unread();

    [[nodiscard]] const Location& name() const { return name_; }

    /// The same trace for another reader. It must be one that can be reopened.
    [[nodiscard]] TraceSource another() const;

private:
    TraceSource() = default;

    Location name_;
    std::optional<std::filesystem::path> path_;
    std::optional<InputFile> unread_;
    std::shared_ptr<ScratchFile> copy_;
};

}  // namespace ticktape
