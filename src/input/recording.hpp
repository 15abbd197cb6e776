// Recorded input as a stream, whatever the file format.
#pragma once

#include <memory>
#include <optional>
#include <ticktape/input/input.hpp>

#include "io/input_file.hpp"

namespace ticktape {

class Recording {
public:
    virtual ~Recording() = default;

    /// Sets `input` to that of the next tick, and returns for how many ticks in a row it holds.
    /// Returns 0 once the recording is over. Throws Error.
    virtual std::uint64_t next(Input& input) = 0;

    /// Ticks per second, if the file says.
    [[nodiscard]] virtual std::optional<double> rate() const { return std::nullopt; }
};

/// What some formats leave unsaid.
struct RecordingOptions {
    Point pointer;                             ///< Where the pointer is before tick 1, in pixels.
    std::optional<std::uint64_t> first_frame;  ///< The file's number for tick 1.
    Warn warn;
};

struct RecordingFormat {
    std::string_view extension;

    /// Whether `line`, which is trimmed and no comment, could only come from this format.
    bool (*recognises)(std::string_view line);

    std::unique_ptr<Recording> (*open)(InputFile file, const RecordingOptions& options);
};

extern const RecordingFormat input_csv_format;
extern const RecordingFormat rae_format;
extern const RecordingFormat tape_format;

/// The format that the content of `file` shows, or failing that its name; null if neither does.
const RecordingFormat* find_recording_format(InputFile& file);

/// Throws Error if `file` is no recording.
std::unique_ptr<Recording> open_recording(InputFile file, const RecordingOptions& options);

/// `recording`, ending with its last tick that has any input.
std::unique_ptr<Recording> without_idle_end(std::unique_ptr<Recording> recording);

}  // namespace ticktape
