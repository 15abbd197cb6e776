// Recorded input as a stream, whatever the file format.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <tuple>

#include <ticktape/input/input.hpp>

#include "base/error.hpp"
#include "base/io/input_file.hpp"
#include "base/text.hpp"
#include "input/channel.hpp"
#include "input/timing.hpp"

namespace ticktape {

/// What is known of a recording before its first tick.
struct RecordingTraits {
    std::optional<double> rate{};  ///< Ticks per second, if the file says.
    bool has_frame_times = false;  ///< Whether its ticks may have lengths of their own.
    bool is_from_devices = false;  ///< Whether it may have caught keys that the game never read.
};

class Recording {
public:
    virtual ~Recording() = default;

    /// Sets `input` to that of the next tick, and returns for how many ticks in a row it holds.
    /// Returns 0 once the recording is over. Throws Error.
    virtual std::uint64_t next(Input& input) = 0;

    [[nodiscard]] virtual RecordingTraits traits() const = 0;
    [[nodiscard]] std::optional<double> rate() const { return traits().rate; }
};

/// What some formats leave unsaid.
struct RecordingOptions {
    std::optional<Point> pointer{};              ///< Where the pointer is before tick 1, in pixels.
    std::optional<std::uint64_t> first_frame{};  ///< The file's number for tick 1.
    std::optional<double> rate{};                ///< Ticks a second, for a format that has times.
    std::function<InputFile()> open_second{};    ///< Another device's file, to be merged in.
    /// Microseconds by which the second file starts later.
    std::optional<std::int64_t> second_offset{};
    std::optional<std::uint64_t> take{};  ///< Which of a file's recordings, from 1.
    Warn warn;
    /// By default a reader gives the frame times that it has, and its own rate.
    std::optional<Timing> timing{};
    double assumed_rate = usual_rate;  ///< The rate of a file that states none.
    /// The rate at which a tape that states none means the motion in a span of seconds.
    double rate_of_motion = usual_rate;
    bool is_piped = false;  ///< Whether nobody else can have read the file.

    [[nodiscard]] bool reads_frame_times() const { return timing != Timing::fixed; }
};

/// What a writer may have to know before the first tick.
struct RecordingOutline {
    std::optional<double> rate;  ///< The rate that the file is to state.
    std::set<Channel> channels;  ///< Every channel that the input uses.
    std::uint64_t ticks = 0;
    /// If ticks have lengths of their own: the seconds of a tick that states no length.
    std::optional<float> usual_dt{};
    bool is_from_devices = false;  ///< As in `RecordingTraits`.
};

/// Writes a recording in one format. All of the functions throw Error.
class RecordingWriter {
public:
    virtual ~RecordingWriter() = default;

    /// Adds `ticks` ticks of `input`, which must fit the outline.
    virtual void add(const Input& input, std::uint64_t ticks) = 0;

    /// Hands the sink all that can be written yet.
    virtual void flush() = 0;

    /// Writes all that is left, but does not finish the sink.
    virtual void finish() = 0;
};

/// `sink` must outlive the writer, which warns at `name` of what the format cannot hold.
using StartWriter = std::unique_ptr<RecordingWriter>(const RecordingOutline& outline, Sink& sink,
                                                     const Location& name, const Warn& warn);

StartWriter start_input_csv;
StartWriter start_program_input;  ///< Per-tick CSV, as an outside program gets it.
StartWriter start_rae;
StartWriter start_tape;

struct RecordingFormat {
    std::string_view extension;

    /// Whether `line`, which is trimmed and no comment, could only come from this format. Null for
    /// a format that is no text.
    bool (*recognises)(std::string_view line);

    std::unique_ptr<Recording> (*open)(InputFile file, const RecordingOptions& options);

    StartWriter* start_writer;  ///< Null for a format that is only read.
    // Which of the RecordingOptions the format has a use for.
    bool takes_pointer = false;
    bool takes_first_frame = false;
    bool has_takes = false;
};

extern const RecordingFormat evemu_format;
extern const RecordingFormat input_csv_format;
extern const RecordingFormat ltm_format;
extern const RecordingFormat rae_format;
extern const RecordingFormat tape_format;

/// The format that the content of `file` shows, or failing that its name; null if neither does.
const RecordingFormat* find_recording_format(InputFile& file);

/// Opens a recording in any format. Throws Error if `file` is no recording.
std::unique_ptr<Recording> open_recording(InputFile file, const RecordingOptions& options);

/// The format that the extension of `path` names, if it can be written; otherwise null.
const RecordingFormat* writable_recording_format(const std::filesystem::path& path);

/// Another file that is read with the recording `path`: the config.ini beside the `inputs` of an
/// unpacked libTAS movie. Empty for any other recording.
std::filesystem::path companion_of_recording(const std::filesystem::path& path);

/// Reads `recording` to its end. Throws Error.
RecordingOutline outline_of(Recording& recording);

/// Writes all of `recording`, and finishes `writer`. Throws Error.
void copy_recording(Recording& recording, RecordingWriter& writer);

// The rest is for the formats themselves.

/// Whether `file` is a libTAS movie's tar, a zip with a movie in it, or the `inputs` of an unpacked
/// one. Throws Error.
bool is_movie(InputFile& file);

/// Counts what a reader or writer has to leave out.
class Losses {
public:
    /// Counts one `noun`, such as an event, `of` something. Both texts must be literals. What no
    /// model could have read is only `unread_input`.
    void count(std::string_view noun, std::string_view of, Doubt doubt = Doubt::lost_input) {
        ++counts_[{of, noun, doubt}];
    }

    /// Raises one doubt for each kind of loss, and forgets the counts.
    void report(const Location& where, const Warn& warn) {
        for (const auto& [kind, count] : counts_) {
            const auto& [of, noun, doubt] = kind;
            warn.doubt(doubt, where, "dropped " + count_of(count, noun).append(" ").append(of));
        }
        counts_.clear();
    }

private:
    std::map<std::tuple<std::string_view, std::string_view, Doubt>, std::uint64_t> counts_;
};

}  // namespace ticktape
