// raylib's automation events. Keys, buttons, pointer position and wheel all persist from frame to
// frame, which gives back what the recorded program saw. raylib's own playback does not.
#include "input/formats/rae.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/parse.hpp"
#include "base/text.hpp"
#include "input/formats/key_codes.hpp"
#include "input/recording.hpp"
#include "input/terms.hpp"

namespace ticktape {
namespace {

/// raylib's automation example starts counting frames here.
constexpr std::uint64_t example_first_frame = 180;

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
        is_own_ = is_own_ || line == own_rae_title;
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

}  // namespace ticktape
