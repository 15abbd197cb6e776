#include <algorithm>
#include <cmath>

#include <ticktape/input/recorder.hpp>
#include <ticktape/math/environment.hpp>

#include "base/io/output_file.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "input/recording.hpp"
#include "input/terms.hpp"

namespace ticktape {

struct Recorder::Parts {
    Location name;
    std::vector<std::string> axes;
    std::unique_ptr<Sink> sink;
    std::unique_ptr<RecordingWriter> writer;
};

Recorder::Recorder(const std::filesystem::path& path, double rate, std::vector<std::string> axes)
    : parts_(std::make_unique<Parts>()) {
    check_float_environment();
    for (std::string& axis : axes) {
        axis = to_lower(axis);
    }
    std::sort(axes.begin(), axes.end());
    axes.erase(std::unique(axes.begin(), axes.end()), axes.end());
    const RecordingOutline outline{read_rate(spelled(rate)), axes, true};
    parts_->name = {path.string()};
    parts_->axes = std::move(axes);
    parts_->sink = open_log(path, 0);
    parts_->writer = start_input_csv(outline, *parts_->sink, parts_->name, ignore_warning);
    parts_->writer->flush();
}

Recorder::Recorder(Recorder&& other) noexcept = default;
Recorder& Recorder::operator=(Recorder&& other) noexcept = default;
Recorder::~Recorder() = default;

void Recorder::record(const Input& input) {
    bool finite = std::isfinite(input.mouse_dx) && std::isfinite(input.mouse_dy) &&
                  std::isfinite(input.wheel);
    for (const Axis& axis : input.axes) {
        finite = finite && std::isfinite(axis.value);
        if (!std::binary_search(parts_->axes.begin(), parts_->axes.end(), axis.name)) {
            throw Error(parts_->name,
                        "the recording has no column for the axis " + quote(axis.name),
                        "name it when you make the Recorder");
        }
    }
    if (!finite) {
        throw Error(parts_->name, "the input has a number that is not finite",
                    "check where it comes from");
    }
    parts_->writer->add(input, 1);
    parts_->writer->flush();
}

}  // namespace ticktape
