#include "input/formats/ltm_frame.hpp"

#include <cstdint>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/parse.hpp"
#include "input/channel.hpp"
#include "input/formats/key_codes.hpp"

namespace ticktape {
namespace {

constexpr std::int64_t movie_controllers = 4;

constexpr std::array<Key, 5> movie_buttons = {"mouse_left", "mouse_middle", "mouse_right",
                                              "mouse_side", "mouse_extra"};

constexpr std::array<Key, 15> movie_pad_buttons = {"pad_a",
                                                   "pad_b",
                                                   "pad_x",
                                                   "pad_y",
                                                   "pad_back",
                                                   "pad_guide",
                                                   "pad_start",
                                                   "pad_left_stick",
                                                   "pad_right_stick",
                                                   "pad_left_shoulder",
                                                   "pad_right_shoulder",
                                                   "pad_up",
                                                   "pad_down",
                                                   "pad_left",
                                                   "pad_right"};

std::int64_t read_within(std::string_view text, std::string_view what, std::int64_t least,
                         std::int64_t most) {
    const std::int64_t value = read_integer(text, what);
    if (value < least || value > most) {
        throw Error(fmt::format("{} is {}", what, value),
                    fmt::format("libTAS's go from {} to {}", least, most));
    }
    return value;
}

std::int64_t read_int32(std::string_view text, std::string_view what) {
    return read_within(text, what, INT32_MIN, INT32_MAX);
}

std::size_t read_index(std::string_view text, std::size_t count) {
    return static_cast<std::size_t>(
        read_within(text, "the button or axis", 0, static_cast<std::int64_t>(count) - 1));
}

/// libTAS counts a notch away from the user as -1.
float notches_of(std::int64_t wheel) {
    return static_cast<float>(-wheel);
}

Error bad_section(std::string_view text, std::string_view form) {
    return {"cannot read the section " + quote(text), fmt::format("libTAS writes {}", form)};
}

class FrameReader {
public:
    explicit FrameReader(Losses& losses) : losses_(losses) {}

    void read_lettered(std::string_view section) {
        const std::string_view payload = section.substr(1);
        switch (section.front()) {
            case 'K': read_keyboard(payload); break;
            case 'M': read_mouse(payload); break;
            case 'C': read_numbered_controller(section); break;
            case 'F': read_flags(payload); break;
            case 'T': read_rate(payload); break;
            case 'D': losses_.count("change", "of the wall clock", Doubt::unread_input); break;
            case 'E': read_event(payload); break;
            default: throw bad_section(section, "sections that start with K, M, C, F, T, D or E");
        }
    }

    void read_keyboard(std::string_view text) {
        while (!text.empty()) {
            const std::string_view code = take_until(text, ':');
            const std::optional<std::uint64_t> keysym = parse_word(fmt::format("0x{}", code));
            if (!keysym || *keysym > UINT32_MAX) {
                throw bad_section(code, "keys as hexadecimal keysyms with colons between them");
            }
            set_key(static_cast<std::int64_t>(*keysym), true);
        }
    }

    void read_mouse(std::string_view text) {
        const std::vector<std::string_view> fields = split(text, ':');
        const bool has_mode = fields.size() > 2 && (fields[2] == "A" || fields[2] == "R");
        const std::size_t buttons = has_mode ? 3 : 2;
        if (fields.size() <= buttons || fields.size() > buttons + 2 ||
            fields[buttons].size() != movie_buttons.size()) {
            throw bad_section(text, "the mouse as X:Y:MODE:BUTTONS:WHEEL, with five buttons");
        }
        frame.pointer = {read_int32(fields[0], "the pointer's x"),
                         read_int32(fields[1], "the pointer's y")};
        frame.relative = fields[2] == "R";
        hold_marked(movie_buttons, 1, fields[buttons]);
        if (fields.size() > buttons + 1) {
            frame.input.wheel = notches_of(read_int32(fields.back(), "the wheel"));
        }
    }

    void read_numbered_controller(std::string_view section) {
        if (section.size() < 2) {
            throw bad_section(section, "the controller's number after the C");
        }
        read_controller(section.substr(1, 1), section.substr(2));
    }

    void read_controller(std::string_view number, std::string_view text) {
        const auto player =
            static_cast<std::uint32_t>(read_within(number, "the controller", 1, movie_controllers));
        const std::vector<std::string_view> fields = split(text, ':');
        if (fields.size() != pad_axes.size() + 1 ||
            fields.back().size() != movie_pad_buttons.size()) {
            throw bad_section(text, "a controller as six axes and 15 buttons");
        }
        for (std::size_t axis = 0; axis < pad_axes.size(); ++axis) {
            set_axis(axis, player, fields[axis]);
        }
        hold_marked(movie_pad_buttons, player, fields.back());
    }

    void read_flags(std::string_view text) {
        if (!text.empty()) {
            losses_.count("flag", "for a restart, a change of focus or a plugged controller",
                          Doubt::unread_input);
        }
    }

    MovieFrame frame;

private:
    void hold(const Channel& button, bool held) {
        const bool was_pressed = button.get(frame.input) != 0 || button.get(frame.tapped) != 0;
        if (held || was_pressed) {
            button.set(frame.tapped, held ? 0 : 1);
            button.set(frame.input, held ? 1 : 0);
        }
    }

    void hold_marked(std::span<const Key> keys, std::uint32_t player, std::string_view marks) {
        for (std::size_t i = 0; i < keys.size(); ++i) {
            hold(Channel(keys[i], player), marks[i] != '.');
        }
    }

    void set_key(std::int64_t keysym, bool held) {
        if (const std::optional<Key> key = x11_key(keysym)) {
            hold(Channel(*key), held);
        } else if (keysym != 0 && held) {
            losses_.count("frame", "of keys that have no name here", Doubt::unread_input);
        }
    }

    void set_axis(std::size_t axis, std::uint32_t player, std::string_view text) {
        const auto value = static_cast<float>(read_within(text, "the axis", INT16_MIN, INT16_MAX));
        Channel(Channel::Kind::axis, player, pad_axes[axis])
            .set(frame.input, value / (value < 0 ? 32768.0F : 32767.0F));
    }

    void read_rate(std::string_view text) {
        const auto [frames, seconds] = read_pair(text, ':', "T as NUMERATOR:DENOMINATOR");
        frame.rate = {
            static_cast<std::uint64_t>(read_within(frames, "the frame rate", 0, UINT32_MAX)),
            static_cast<std::uint64_t>(
                read_within(seconds, "the rate's denominator", 0, UINT32_MAX))};
    }

    void read_event(std::string_view text) {
        const std::vector<std::string_view> fields = split(text, ':');
        if (fields.size() != 3) {
            throw bad_section(text, "an event as TYPE:WHICH:VALUE");
        }
        const std::int64_t value =
            read_within(fields[2], "the event's value", INT32_MIN, UINT32_MAX);
        const Point pointer = frame.pointer.value_or(Point{});
        switch (const std::int64_t type = read_integer(fields[0], "the event's type")) {
            case 0: set_key(read_within(fields[1], "the keysym", 0, UINT32_MAX), value != 0); break;
            case 1: frame.pointer = {value, pointer.y}; break;
            case 2: frame.pointer = {pointer.x, value}; break;
            case 3: frame.input.wheel = notches_of(static_cast<std::int32_t>(value)); break;
            case 4: frame.relative = value != 0; break;
            case 5:
                hold(Channel(movie_buttons[read_index(fields[1], movie_buttons.size())]),
                     value != 0);
                break;
            case 11: frame.rate.numerator = static_cast<std::uint32_t>(value); break;
            case 12: frame.rate.denominator = static_cast<std::uint32_t>(value); break;
            default: read_other_event(type, fields[1], fields[2], value != 0);
        }
    }

    /// Each controller has an event type for its buttons, and then one for its axes.
    void read_other_event(std::int64_t type, std::string_view which, std::string_view value,
                          bool held) {
        constexpr std::int64_t first_controller_type = 15;
        if (type < first_controller_type || type >= first_controller_type + 2 * movie_controllers) {
            losses_.count("event", "of flags, the clock or unknown types", Doubt::unread_input);
            return;
        }
        const auto place = static_cast<std::uint32_t>(type - first_controller_type);
        const std::uint32_t player = place / 2 + 1;
        if (place % 2 == 0) {
            const Key key = movie_pad_buttons[read_index(which, movie_pad_buttons.size())];
            hold(Channel(key, player), held);
        } else {
            set_axis(read_index(which, pad_axes.size()), player, value);
        }
    }

    Losses& losses_;
};

}  // namespace

MovieFrame read_movie_frame(std::string_view line, const MovieDevices& devices, Losses& losses) {
    if (!line.ends_with('|')) {
        throw Error("the frame does not end with a bar, so it may be cut short",
                    "copy the movie again");
    }
    FrameReader reader(losses);
    std::string_view rest = line.substr(1);
    // The old syntax has no capital here, because its keysyms are in lower case.
    if (rest.empty() || std::string_view("EKMCFTD").find(rest.front()) != std::string_view::npos) {
        while (!rest.empty()) {
            if (const std::string_view section = take_until(rest, '|'); !section.empty()) {
                reader.read_lettered(section);
            }
        }
        return reader.frame;
    }
    if (devices.keyboard) {
        reader.read_keyboard(take_until(rest, '|'));
    }
    if (devices.mouse) {
        reader.read_mouse(take_until(rest, '|'));
    }
    for (std::uint64_t number = 1; number <= devices.controllers; ++number) {
        reader.read_controller(std::to_string(number), take_until(rest, '|'));
    }
    if (rest.find(':') != std::string_view::npos) {
        throw Error("the frame has more sections than config.ini has devices",
                    "check mouse_support and nb_controllers there");
    }
    reader.read_flags(take_until(rest, '|'));
    return reader.frame;
}

}  // namespace ticktape
