// Writing raylib's automation events.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/interrupt.hpp"
#include "input/formats/key_codes.hpp"
#include "input/formats/rae.hpp"
#include "input/recording.hpp"
#include "input/terms.hpp"

namespace ticktape {
namespace {

constexpr std::string_view of_further_players = "of further players' keyboards and mice";

struct RaeKey {
    Key key;
    RaeEventType up;  ///< The type of its release. That of its press is one higher.
    std::int64_t code;
};

std::vector<RaeKey> rae_keys() {
    std::vector<RaeKey> keys;
    for (const auto& [find, up] : {std::pair{&raylib_key, RaeEventType::key_up},
                                   {&raylib_button, RaeEventType::button_up},
                                   {&raylib_pad_button, RaeEventType::pad_button_up}}) {
        for (std::int64_t code = 0; code < raylib_key_count; ++code) {
            if (const std::optional<Key> key = find(code)) {
                keys.push_back({*key, up, code});
            }
        }
    }
    return keys;
}

std::int64_t to_parameter(double value) {
    return std::llround(std::clamp<double>(value, INT32_MIN, INT32_MAX));
}

/// Writes the events that raylib itself would have recorded. The pointer starts at (0, 0). A
/// comment keeps the rate, and an event that does nothing keeps an idle end.
class RaeWriter final : public RecordingWriter {
public:
    RaeWriter(const RecordingOutline& outline, Sink& sink, Location name, Warn warn)
        : sink_(sink), name_(std::move(name)), warn_(std::move(warn)) {
        sink.write(fmt::format("{}\n{}", own_rae_title, rate_comment(outline.rate)));
    }

    void add(const Input& input, std::uint64_t ticks) override {
        if (ticks > std::uint64_t{UINT32_MAX} - frame_) {
            throw Error(name_, "the recording is too long for raylib's frame numbers",
                        "write a tape");
        }
        const std::uint64_t end = frame_ + ticks;
        for (; frame_ < end; ++frame_) {
            stop_if_interrupted();
            const std::uint64_t before = events_;
            add_frame(input);
            if (events_ == before && input.idle() && !input.dt) {
                frame_ = end - 1;
            }
        }
    }

    /// The count belongs on top, so events wait until there are more than raylib takes anyway.
    void flush() override {
        if (events_ > rae_capacity) {
            sink_.write(text_);
            text_.clear();
        }
    }

    void finish() override {
        if (frame_ > 0 && last_event_frame_ != frame_ - 1) {
            --frame_;
            emit(RaeEventType::none);
        }
        const std::string count = fmt::format("c {}\n", events_);
        sink_.write(events_ > rae_capacity ? text_ + count : count + text_);
        losses_.report(name_, warn_);
        if (events_ > rae_capacity) {
            warn_(
                name_,
                fmt::format("raylib loads these {} events only with a larger MAX_AUTOMATION_EVENTS",
                            events_));
        }
    }

private:
    void emit(RaeEventType type, std::array<std::int64_t, 3> parameters = {}) {
        text_ += fmt::format("e {} {} {} {} {} 0\n", frame_, static_cast<std::int32_t>(type),
                             parameters[0], parameters[1], parameters[2]);
        ++events_;
        last_event_frame_ = frame_;
        if (text_.size() > std::size_t{1} << 20) {
            flush();
        }
    }

    void add_frame(const Input& input) {
        for (std::uint32_t player = 1; player <= raylib_gamepads; ++player) {
            add_keys(input.player(player).keys, player);
        }

        // Rounding the position and not the motion keeps fractions from adding up to an error.
        const Point before{to_parameter(x_), to_parameter(y_)};
        const Point pointer{to_parameter(x_ += input.mouse_dx), to_parameter(y_ += input.mouse_dy)};
        if (pointer != before) {
            emit(RaeEventType::pointer, {pointer.x, pointer.y});
        }
        add_wheel(input.wheel);
        if (static_cast<float>(pointer.x - before.x) != input.mouse_dx ||
            static_cast<float>(pointer.y - before.y) != input.mouse_dy ||
            static_cast<float>(wheel_) != input.wheel) {
            losses_.count("fraction", "of a pixel or a notch");
        }
        for (const Channel& channel : channels_of(input)) {
            add_other_channel(channel, channel.get(input));
        }
        if (input.dt) {
            losses_.count("frame time", "that the format has no place for");
        }
    }

    void add_keys(const KeySet& held, std::uint32_t player) {
        const KeySet before = std::exchange(held_[player - 1], held);
        if (held.empty() && before.empty()) {
            return;
        }
        for (const auto& [key, up, code] : keys_) {
            if (!held.contains(key) && !before.contains(key)) {
                continue;
            }
            const auto type = static_cast<RaeEventType>(static_cast<std::int32_t>(up) +
                                                        (held.contains(key) ? 1 : 0));
            if (up == RaeEventType::pad_button_up) {
                emit(type, {player - 1, code});
            } else if (player == 1) {
                emit(type, {code});
            } else if (held.contains(key)) {
                losses_.count("value", of_further_players);
            }
        }
    }

    void add_other_channel(const Channel& channel, float value) {
        if (channel.player() > raylib_gamepads) {
            losses_.count("value", "of players past raylib's four gamepads");
        } else if (channel.kind() == Channel::Kind::axis) {
            add_axis(channel, value);
        } else if (channel.kind() == Channel::Kind::action) {
            losses_.count("value", "of actions; --remap action.NAME=KEY keeps one");
        } else if (channel.kind() == Channel::Kind::edits) {
            losses_.count("tick", "of grid edits");
        } else if (channel.is_motion() && channel.player() > 1) {
            losses_.count("value", of_further_players);
        }
    }

    /// raylib's playback clears the wheel in each frame, so every notch needs an event of its own.
    void add_wheel(float notches) {
        const std::int64_t wheel = to_parameter(wheel_owed_ += notches);
        wheel_owed_ =
            std::clamp(wheel_owed_ - static_cast<double>(wheel), -largest_owed, largest_owed);
        if (wheel != 0 || wheel_ != 0) {
            emit(RaeEventType::wheel, {0, wheel});
        }
        wheel_ = wheel;
    }

    void add_axis(const Channel& axis, float position) {
        const auto index = static_cast<std::size_t>(
            std::find(pad_axes.begin(), pad_axes.end(), axis.name()) - pad_axes.begin());
        if (index == pad_axes.size()) {
            losses_.count("value", "of axes that no gamepad has");
            return;
        }
        const double value =
            (index < first_trigger_axis ? position : 2.0 * position - 1) * rae_axis_scale;
        emit(RaeEventType::pad_axis,
             {axis.player() - 1, static_cast<std::int64_t>(index), to_parameter(value)});
        if (value != std::round(value)) {
            losses_.count("fraction", "of an axis's step of 1/32768");
        }
    }

    Sink& sink_;
    Location name_;
    Warn warn_;
    Losses losses_;
    std::vector<RaeKey> keys_ = rae_keys();
    std::string text_;
    std::uint64_t events_ = 0;
    std::uint64_t frame_ = 0;  ///< The next frame to be written.
    std::optional<std::uint64_t> last_event_frame_;
    std::array<KeySet, raylib_gamepads> held_{};  ///< The keys that each player holds.
    double x_ = 0;
    double y_ = 0;
    std::int64_t wheel_ = 0;
    /// Fractions of a notch add up until they make one. Less than a half rounds to none.
    static constexpr double largest_owed = 0.5 - 0x1p-30;
    double wheel_owed_ = 0;
};

}  // namespace

std::unique_ptr<RecordingWriter> start_rae(const RecordingOutline& outline, Sink& sink,
                                           const Location& name, const Warn& warn) {
    return std::make_unique<RaeWriter>(outline, sink, name, warn);
}

}  // namespace ticktape
