// raylib's automation events. Keys, buttons, pointer position and wheel all persist from frame to
// frame, which gives back what the recorded program saw. raylib's own playback does not.
#include <algorithm>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/interrupt.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "input/formats/key_codes.hpp"
#include "input/recording.hpp"
#include "input/terms.hpp"

namespace ticktape {
namespace {

/// raylib stops recording at this many events, without a word.
constexpr std::uint64_t rae_capacity = 16384;

/// raylib has room for no more gamepads, and its playback does not check.
constexpr std::uint32_t raylib_gamepads = 4;

/// An axis is stored multiplied by this. A trigger rests at -1.
constexpr float rae_axis_scale = 32768;

enum class RaeEventType : std::uint8_t {
    none = 0,
    key_up = 1,
    key_down = 2,
    button_up = 5,
    button_down = 6,
    pointer = 7,
    wheel = 8,
    pad_button_up = 11,
    pad_button_down = 12,
    pad_axis = 13,
    last = 23,
};

/// raylib's automation example starts counting frames here.
constexpr std::uint64_t example_first_frame = 180;

/// The first line of a file that ticktape writes. Its pointer starts at (0, 0).
constexpr std::string_view own_title = "# Automation events list, for raylib";

struct Event {
    std::uint64_t frame = 0;
    RaeEventType type{};
    std::array<std::int32_t, 4> parameters{};
};

bool is_rae_line(std::string_view line) {
    const std::string tag = to_lower(take_word(line));
    return (tag == "c" || tag == "e") && parse_integer(take_word(line)).has_value();
}

Event read_event(std::string_view fields) {
    fields = fields.substr(0, fields.find("//"));
    const auto field = [&](std::string_view what, std::int64_t low, std::int64_t high) {
        const std::string_view word = take_word(fields);
        if (word.empty()) {
            throw Error("the event is cut short", "write 'e FRAME TYPE P0 P1 P2 P3'");
        }
        const std::int64_t value = read_integer(word, what);
        if (value < low || value > high) {
            throw Error(fmt::format("{} {} is out of range", what, value),
                        fmt::format("raylib's go from {} to {}", low, high));
        }
        return value;
    };
    Event event;
    event.frame = static_cast<std::uint64_t>(field("frame", 0, UINT32_MAX));
    event.type = static_cast<RaeEventType>(
        field("event type", 0, static_cast<std::int64_t>(RaeEventType::last)));
    if (event.type == RaeEventType::key_up || event.type == RaeEventType::key_down) {
        event.parameters[0] = static_cast<std::int32_t>(field("key code", 0, raylib_key_count - 1));
    } else if (event.type == RaeEventType::button_up || event.type == RaeEventType::button_down) {
        event.parameters[0] =
            static_cast<std::int32_t>(field("button", 0, raylib_button_count - 1));
    } else {
        event.parameters[0] = static_cast<std::int32_t>(field("parameter", INT32_MIN, INT32_MAX));
    }
    for (std::int32_t& parameter : std::span(event.parameters).subspan(1)) {
        parameter = static_cast<std::int32_t>(field("parameter", INT32_MIN, INT32_MAX));
    }
    return event;
}

class Rae final : public Recording {
public:
    Rae(InputFile file, const RecordingOptions& options)
        : file_(std::move(file)),
          warn_(options.warn),
          chosen_take_(options.take),
          frame_(options.first_frame.value_or(0)),
          first_frame_(frame_),
          pointer_(options.pointer.value_or(Point{})),
          knows_pointer_(options.pointer.has_value()) {
        read_ahead();
        if (events_ == 0) {
            throw Error(file_.whole(), "the file has no events", "record it again");
        }
        if (!ahead_) {
            throw Error(file_.whole(), "the file has only " + count_of(takes_, "take"),
                        "lower --take");
        }
        if (!options.rate) {
            rate_.require_clear();
        }
        if (!options.first_frame && !is_own_ && ahead_->frame == example_first_frame) {
            warn_.doubt(
                Doubt::guessed_input, file_.location(),
                "events start at frame 180, as in files from raylib's automation example; if so "
                "pass --first-frame 180, and otherwise --first-frame 0");
        }
        apply_events_before(frame_);
        if (!ahead_) {
            throw Error(file_.whole(), fmt::format("all events come before frame {}", frame_),
                        "lower --first-frame");
        }
    }

    std::uint64_t next(Input& input) override {
        if (!ahead_) {
            return 0;
        }
        earlier_pointer_ = pointer_;
        const std::uint64_t frames = ahead_->frame == frame_ ? 1 : ahead_->frame - frame_;
        frame_ += frames;
        axes_.clear();  // An axis has an event in each frame in which it is off its rest.
        apply_events_before(frame_);

        input = held_;
        for (const auto& [axis, value] : axes_) {
            axis.set(input, value);
        }
        input.mouse_dx = static_cast<float>(pointer_.x - earlier_pointer_.x);
        input.mouse_dy = static_cast<float>(pointer_.y - earlier_pointer_.y);
        input.wheel =
            static_cast<float>(std::abs(wheel_.x) > std::abs(wheel_.y) ? wheel_.x : wheel_.y);
        return frames;
    }

    [[nodiscard]] RecordingTraits traits() const override { return {rate_.get(), false, true}; }

private:
    void apply_events_before(std::uint64_t frame) {
        while (ahead_ && ahead_->frame < frame) {
            apply(*ahead_);
            read_ahead();
        }
    }

    void apply(const Event& event) {
        const Point pair{event.parameters[0], event.parameters[1]};
        switch (event.type) {
            case RaeEventType::key_up:
            case RaeEventType::key_down:
                if (const std::optional<Key> key = raylib_key(pair.x)) {
                    held_.keys.set(*key, event.type == RaeEventType::key_down);
                } else {
                    losses_.count("event", "of keys that raylib has no name for",
                                  Doubt::unread_input);
                }
                break;
            case RaeEventType::button_up:
            case RaeEventType::button_down:
                if (const std::optional<Key> button = raylib_button(pair.x)) {
                    held_.keys.set(*button, event.type == RaeEventType::button_down);
                } else {
                    losses_.count("event", "of a mouse button that raylib has no name for",
                                  Doubt::unread_input);
                }
                break;
            case RaeEventType::pointer: move_pointer(pair, event.frame); break;
            case RaeEventType::wheel: wheel_ = pair; break;
            case RaeEventType::pad_button_up:
            case RaeEventType::pad_button_down:
            case RaeEventType::pad_axis: apply_to_pad(event); break;
            default: break;  // Touches and gestures repeat what the mouse did.
        }
    }

    /// A program that sees the pointer jump from (0, 0) does so as its window opens. If the first
    /// event comes later, raylib may have put the pointer in the window's centre without one.
    void move_pointer(Point place, std::uint64_t frame) {
        constexpr std::int64_t least_jump = 100;
        const bool is_jump = std::max(std::abs(place.x), std::abs(place.y)) > least_jump;
        if (!std::exchange(knows_pointer_, true) && !is_own_ && is_jump &&
            frame > first_frame_ + 1) {
            earlier_pointer_ = place;
            warn_.doubt(Doubt::guessed_input, file_.whole(),
                        fmt::format("the pointer first appears at ({}, {}), which is taken as no "
                                    "motion; if the program captured the cursor, pass the window's "
                                    "centre, as in --pointer 400,225, and otherwise --pointer 0,0",
                                    place.x, place.y));
        }
        pointer_ = place;
    }

    void apply_to_pad(const Event& event) {
        const auto [pad, which, value, unused] = event.parameters;
        const auto axis = static_cast<std::size_t>(which);
        const std::optional<Key> button = raylib_pad_button(which);
        const std::uint32_t player = static_cast<std::uint32_t>(pad) + 1;
        if (pad < 0 || player > most_players) {
            losses_.count("event", "of gamepads past the limit of 16 players");
        } else if (event.type == RaeEventType::pad_axis && axis < pad_axes.size()) {
            const float position = static_cast<float>(value) / rae_axis_scale;
            axes_[Channel(Channel::Kind::axis, player, pad_axes[axis])] =
                axis < first_trigger_axis ? position : (position + 1) / 2;
        } else if (event.type != RaeEventType::pad_axis && button) {
            Channel(*button, player)
                .set(held_, event.type == RaeEventType::pad_button_down ? 1 : 0);
        } else {
            losses_.count("event", "of gamepad buttons and axes that raylib has no name for",
                          Doubt::unread_input);
        }
    }

    void read_ahead() {
        ahead_.reset();
        while (!ahead_) {
            const std::optional<std::string_view> line = file_.next_line();
            if (!line) {
                report_totals();
                return;
            }
            blame(file_.location(), [&] { read_line(*line); });
        }
    }

    void read_line(std::string_view line) {
        rate_.read(line, file_.location());
        is_own_ = is_own_ || line == own_title;
        const std::string tag = to_lower(take_word(line));
        if (tag == "c") {
            announced_events_ = read_count(take_word(line), "the event count");
        } else if (tag == "e") {
            const Event event = read_event(line);
            // raylib's example starts its count again for each recording, and adds them all to one
            // file.
            if (event.frame < std::exchange(last_frame_, event.frame) && ++takes_ == 2) {
                second_take_ = file_.location();
            }
            if (takes_ == chosen_take_.value_or(1)) {
                ahead_ = event;
            }
            ++events_;
        }
        if (file_.line_is_unfinished() && events_ < announced_events_.value_or(0)) {
            throw Error("the file is cut in mid-line", "copy it again");
        }
    }

    void report_totals() {
        if (takes_ > 1 && !chosen_take_) {
            warn_.doubt(
                Doubt::guessed_input, second_take_,
                fmt::format("the frames start again here, so the file has {} takes; only the "
                            "first is read, and --take chooses one",
                            takes_));
        }
        if (announced_events_ > events_) {
            warn_.doubt(Doubt::cut_file, file_.whole(),
                        fmt::format("the file announces {} but has {}",
                                    count_of(*announced_events_, "event"), events_));
        }
        if (events_ == rae_capacity && !is_own_) {
            warn_.doubt(
                Doubt::cut_file, file_.whole(),
                "the file has hit raylib's cap of 16384 events, so later input is missing and the "
                "last frame may be incomplete; record with a larger MAX_AUTOMATION_EVENTS");
        }
        losses_.report(file_.whole(), warn_);
    }

    InputFile file_;
    Warn warn_;
    std::optional<std::uint64_t> chosen_take_;
    std::uint64_t takes_ = 1;  ///< How many takes have begun.
    Location second_take_;
    std::uint64_t last_frame_ = 0;  ///< The frame of the last event of any take.
    std::optional<Event> ahead_;
    std::uint64_t frame_;  ///< The next frame to be returned.
    std::uint64_t first_frame_;
    Input held_;  ///< The buttons that are held. Nothing else of it is used.
    Point pointer_;
    Point earlier_pointer_;  ///< Where it was as the present frame began.
    bool knows_pointer_;
    bool is_own_ = false;  ///< Whether ticktape wrote the file.
    Point wheel_;
    std::optional<std::uint64_t> announced_events_;
    std::uint64_t events_ = 0;
    StatedRate rate_;
    std::map<Channel, float> axes_;
    Losses losses_;
};

}  // namespace

const RecordingFormat rae_format = {
    .extension = ".rae",
    .recognises = is_rae_line,
    .open = [](InputFile file, const RecordingOptions& options) -> std::unique_ptr<Recording> {
        return std::make_unique<Rae>(std::move(file), options);
    },
    .start_writer = start_rae,
    .takes_pointer = true,
    .takes_first_frame = true,
    .has_takes = true};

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
        sink.write(fmt::format("{}\n{}", own_title, rate_comment(outline.rate)));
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
