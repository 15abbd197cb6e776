#include "input/recording.hpp"

#include <utility>

#include "io/output_file.hpp"

namespace ticktape {
namespace {

constexpr std::array formats = {&input_csv_format, &rae_format, &tape_format};

class TrimmedRecording final : public Recording {
public:
    explicit TrimmedRecording(std::unique_ptr<Recording> recording)
        : recording_(std::move(recording)) {}

    std::uint64_t next(Input& input) override {
        std::uint64_t idle_ticks = 0;
        while (ticks_ahead_ == 0) {
            ticks_ahead_ = recording_->next(ahead_);
            if (ticks_ahead_ == 0) {
                return 0;
            }
            idle_ticks += ahead_.idle() ? std::exchange(ticks_ahead_, 0) : 0;
        }
        input = idle_ticks > 0 ? Input{} : ahead_;
        return idle_ticks > 0 ? idle_ticks : std::exchange(ticks_ahead_, 0);
    }

    [[nodiscard]] std::optional<double> rate() const override { return recording_->rate(); }

private:
    std::unique_ptr<Recording> recording_;
    Input ahead_;
    std::uint64_t ticks_ahead_ = 0;
};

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

std::unique_ptr<Recording> without_idle_end(std::unique_ptr<Recording> recording) {
    return std::make_unique<TrimmedRecording>(std::move(recording));
}

}  // namespace ticktape
