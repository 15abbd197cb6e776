#include <algorithm>
#include <cmath>
#include <utility>

#include <ticktape/input/recorder.hpp>
#include <ticktape/math/environment.hpp>

#include "base/io/output_file.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "input/recording.hpp"
#include "input/terms.hpp"

namespace ticktape {
namespace {

RecordingOutline outline_of_controls(double rate, const std::vector<std::string>& axes,
                                     const RecorderOptions& options) {
    using Kind = Channel::Kind;
    RecordingOutline outline{read_rate(spelled(rate)), {Channel(Kind::edits)}};
    Input{}.set_player(options.players, {});  // It refuses a number that no player has.
    for (std::uint32_t player = 1; player <= options.players; ++player) {
        outline.channels.emplace(Kind::mouse_x, player);
        for (const std::string& axis : axes) {
            outline.channels.emplace(Kind::axis, player, axis);
        }
        for (const std::string& action : options.actions) {
            outline.channels.emplace(Kind::action, player, action);
        }
    }
    if (options.has_dt) {
        outline.usual_dt = step_of(rate);
    }
    return outline;
}

void require_recordable(const Input& input, const RecordingOutline& outline) {
    constexpr std::string_view remedy = "name it when you make the Recorder";
    for (const Channel& channel : channels_of(input)) {
        const bool is_named = !channel.name().empty();
        if (is_named && !outline.channels.contains(channel)) {
            const std::string what = channel.is_button()
                                         ? "the recording has no column for the action "
                                         : "the recording has no column for the axis ";
            throw Error(what + quote(player_prefix(channel.player()) + channel.name()), remedy);
        }
        if (std::ranges::count(outline.channels, channel.player(), &Channel::player) == 0) {
            throw Error("the recording has no column for " + quote(channel.control_name()), remedy);
        }
        if (!std::isfinite(channel.get(input))) {
            throw Error("the input has a number that is not finite", "check where it comes from");
        }
    }
    if (input.dt && !outline.usual_dt) {
        throw Error("the recording has no column for dt", "set has_dt when you make the Recorder");
    }
    if (input.dt) {
        read_frame_time(spelled(*input.dt));
    }
}

}  // namespace

struct Recorder::Parts {
    Location name;
    RecordingOutline outline;
    std::unique_ptr<Sink> sink;
    std::unique_ptr<RecordingWriter> writer;
};

Recorder::Recorder(const std::filesystem::path& path, double rate,
                   const std::vector<std::string>& axes, const RecorderOptions& options)
    : parts_(std::make_unique<Parts>()) {
    check_float_environment();
    Parts& parts = *parts_;
    parts.name = {path.string()};
    parts.outline = outline_of_controls(rate, axes, options);
    parts.sink = open_log(path, 0);
    parts.writer = start_input_csv(parts.outline, *parts.sink, parts.name, ignore_warning);
    parts.writer->flush();
}

Recorder::Recorder(Recorder&& other) noexcept = default;
Recorder& Recorder::operator=(Recorder&& other) noexcept = default;
Recorder::~Recorder() = default;

void Recorder::record(const Input& input) {
    blame(parts_->name, [&] { require_recordable(input, parts_->outline); });
    parts_->writer->add(input, 1);
    parts_->writer->flush();
}

}  // namespace ticktape
