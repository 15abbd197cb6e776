#include "input/recording.hpp"

#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "base/interrupt.hpp"
#include "base/io/output_file.hpp"

namespace ticktape {
namespace {

constexpr std::array formats = {&input_csv_format, &rae_format, &tape_format, &evemu_format,
                                &ltm_format};

void doubt_unused_options(const RecordingFormat& format, const RecordingOptions& options,
                          const Location& where) {
    const auto doubt_if = [&](bool is_unused, std::string_view flag) {
        if (is_unused) {
            options.warn.doubt(
                Doubt::unused_flag, where,
                fmt::format("{} does nothing for a {} file", flag, format.extension));
        }
    };
    doubt_if(options.pointer && !format.takes_pointer, "--pointer");
    doubt_if(options.first_frame && !format.takes_first_frame, "--first-frame");
    doubt_if(options.take && !format.has_takes, "--take");
}

const RecordingFormat* recording_format_named(const std::filesystem::path& path) {
    for (const RecordingFormat* format : formats) {
        if (format_extension(path) == format->extension) {
            return format;
        }
    }
    return nullptr;
}

}  // namespace

const RecordingFormat* find_recording_format(InputFile& file) {
    if (is_movie(file)) {
        return &ltm_format;
    }
    for (const std::string_view line : file.peek_lines()) {
        for (const RecordingFormat* format : formats) {
            if (!line.starts_with('#') && format->recognises != nullptr &&
                format->recognises(line)) {
                return format;
            }
        }
    }
    // The name only decides which reader gets to say what is wrong with the file.
    return recording_format_named(file.location().source);
}

std::unique_ptr<Recording> open_recording(InputFile file, const RecordingOptions& options) {
    const RecordingFormat* const format = find_recording_format(file);
    if (format == nullptr) {
        throw Error(file.whole(), "this is not a recording",
                    "give a per-tick CSV, a tape, a raylib .rae, a libTAS movie or an evemu file");
    }
    if (options.open_second ? format != &evemu_format : options.second_offset.has_value()) {
        throw Error(file.whole(),
                    options.open_second ? "only evemu files can be merged"
                                        : "there is an offset, but no second file",
                    "give one evemu file, and another with --merge");
    }
    doubt_unused_options(*format, options, file.whole());
    return format->open(std::move(file), options);
}

const RecordingFormat* writable_recording_format(const std::filesystem::path& path) {
    const RecordingFormat* const format = recording_format_named(path);
    return format != nullptr && format->start_writer != nullptr ? format : nullptr;
}

RecordingOutline outline_of(Recording& recording) {
    RecordingOutline outline{recording.rate(), {}};
    outline.is_from_devices = recording.traits().is_from_devices;
    Input input;
    while (const std::uint64_t ticks = recording.next(input)) {
        stop_if_interrupted();
        outline.ticks += ticks;
        for (Channel& channel : channels_of(input)) {
            outline.channels.insert(std::move(channel));
        }
    }
    return outline;
}

void copy_recording(Recording& recording, RecordingWriter& writer) {
    Input input;
    while (const std::uint64_t ticks = recording.next(input)) {
        writer.add(input, ticks);
    }
    writer.finish();
}

}  // namespace ticktape
