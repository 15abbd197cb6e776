#include "input/recording.hpp"

#include "io/output_file.hpp"

namespace ticktape {
namespace {

constexpr std::array formats = {&input_csv_format, &rae_format, &tape_format};

}  // namespace

const RecordingFormat* find_recording_format(InputFile& file) {
    for (const std::string_view line : file.peek_lines()) {
        for (const RecordingFormat* format : formats) {
            if (!line.starts_with('#') && format->recognises(line)) {
                return format;
            }
        }
    }
    // The name only decides which reader gets to say what is wrong with the file.
    for (const RecordingFormat* format : formats) {
        if (format_extension(file.location().source) == format->extension) {
            return format;
        }
    }
    return nullptr;
}

std::unique_ptr<Recording> open_recording(InputFile file, const RecordingOptions& options) {
    const RecordingFormat* const format = find_recording_format(file);
    if (format == nullptr) {
        throw Error(file.whole(), "this is not a recording",
                    "give a per-tick CSV, a tape or a raylib .rae file");
    }
    return format->open(std::move(file), options);
}

}  // namespace ticktape
