// evemu-record's text: Linux input events with their times in microseconds.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/parse.hpp"
#include "base/text.hpp"
#include "input/formats/key_codes.hpp"
#include "input/recording.hpp"
#include "input/sampler.hpp"
#include "input/timing.hpp"

namespace ticktape {
namespace {

/// A gamepad as the Linux kernel shows it, from the header of an evemu file.
class EvemuPad {
public:
    /// Takes in any line that is no event. Throws Error.
    void read_header_line(std::string_view line);

    /// The key with that kernel code; nothing if it has no name here.
    [[nodiscard]] std::optional<Key> key_of(std::uint16_t code) const;

    /// Moves a stick, a trigger or the direction pad. False if the axis is none of those.
    bool move(std::uint16_t axis, std::int32_t value, Change& change);

private:
    struct Range {
        double least = 0;
        double most = 0;
    };

    [[nodiscard]] bool is_gamepad() const;
    [[nodiscard]] std::optional<std::size_t> pad_axis_of(std::uint16_t axis) const;

    std::vector<std::uint8_t> key_bits_;     ///< A bit for each key that the device has.
    std::map<std::uint16_t, Range> ranges_;  ///< The range of each absolute axis.
    bool names_by_compass_ = false;
    Input state_;  ///< Where the axes are. Nothing else of it is used.
};

// The kernel's codes.
constexpr std::uint16_t first_pad_button = 0x130;
constexpr std::uint16_t north_button = 0x133;
constexpr std::uint16_t west_button = 0x134;
enum AbsoluteAxis : std::uint16_t {
    abs_x = 0,
    abs_y = 1,
    abs_z = 2,
    abs_rx = 3,
    abs_ry = 4,
    abs_rz = 5,
    abs_gas = 9,
    abs_brake = 10,
    abs_hat_x = 0x10,
    abs_hat_y = 0x11
};

/// Sony and Nintendo, whose drivers name buttons by their places. Microsoft's driver says north for
/// X, which is in the west.
constexpr std::array<std::uint64_t, 2> compass_vendors = {0x054c, 0x057e};

std::uint64_t hexadecimal(std::string_view word) {
    return parse_word(fmt::format("0x{}", word)).value_or(0);
}

void EvemuPad::read_header_line(std::string_view line) {
    const std::vector<std::string_view> fields = words(line.substr(0, line.find('#')));
    const std::string tag = fields.size() < 4 ? "" : to_lower(fields[0]);
    if (tag == "i:") {
        names_by_compass_ = std::ranges::count(compass_vendors, hexadecimal(fields[2])) > 0;
    } else if (tag == "b:" && hexadecimal(fields[1]) == 1 && !is_gamepad()) {
        for (const std::string_view byte : std::span(fields).subspan(2)) {
            if (key_bits_.size() <= first_pad_button / 8) {
                key_bits_.push_back(static_cast<std::uint8_t>(hexadecimal(byte)));
            }
        }
    } else if (tag == "a:") {
        ranges_[static_cast<std::uint16_t>(hexadecimal(fields[1]))] = {
            static_cast<double>(read_integer(fields[2], "the axis's least value")),
            static_cast<double>(read_integer(fields[3], "the axis's greatest value"))};
    }
}

bool EvemuPad::is_gamepad() const {
    return key_bits_.size() > first_pad_button / 8 && (key_bits_[first_pad_button / 8] & 1) != 0;
}

std::optional<Key> EvemuPad::key_of(std::uint16_t code) const {
    const bool is_swapped = names_by_compass_ && (code == north_button || code == west_button);
    return linux_key(is_swapped ? north_button + west_button - code : code);
}

/// The index in `pad_axes` of one of the kernel's axes, if it has one.
std::optional<std::size_t> EvemuPad::pad_axis_of(std::uint16_t axis) const {
    // A pad that has no rx and ry has its right stick in z and rz.
    using Layout = std::array<std::uint16_t, pad_axes.size()>;
    const Layout layout = ranges_.contains(abs_rx)
                              ? Layout{abs_x, abs_y, abs_rx, abs_ry, abs_z, abs_rz}
                              : Layout{abs_x, abs_y, abs_z, abs_rz, abs_brake, abs_gas};
    const auto index = static_cast<std::size_t>(std::ranges::find(layout, axis) - layout.begin());
    return index < layout.size() ? std::optional(index) : std::nullopt;
}

bool EvemuPad::move(std::uint16_t axis, std::int32_t value, Change& change) {
    if (!is_gamepad()) {
        return false;
    }
    if (axis == abs_hat_x) {
        change.buttons.emplace_back(Channel("pad_left"), value < 0);
        change.buttons.emplace_back(Channel("pad_right"), value > 0);
        return true;
    }
    if (axis == abs_hat_y) {
        change.buttons.emplace_back(Channel("pad_up"), value < 0);
        change.buttons.emplace_back(Channel("pad_down"), value > 0);
        return true;
    }
    const std::optional<std::size_t> index = pad_axis_of(axis);
    const auto range = ranges_.find(axis);
    if (!index || range == ranges_.end() || range->second.least >= range->second.most) {
        return false;
    }

    // A trigger rests at its least value, and a stick at the first above the middle.
    const auto [least, most] = range->second;
    const double rest = *index >= first_trigger_axis ? least : std::ceil((least + most) / 2);
    const double offset = std::clamp<double>(value, least, most) - rest;
    const double reach = std::max(offset < 0 ? rest - least : most - rest, 1.0);
    state_.set_axis(pad_axes[*index], static_cast<float>(offset / reach));
    change.axes = state_.axes;
    return true;
}

constexpr std::int64_t second = 1'000'000;

/// Times past this are Unix times, which two files have in common.
constexpr std::int64_t unix_times_from = 500'000'000 * second;

enum class KernelEventType : std::uint16_t { sync = 0, key = 1, relative = 2, absolute = 3 };

struct KernelEvent {
    std::int64_t time = 0;  ///< Microseconds.
    KernelEventType type{};
    std::uint16_t code = 0;
    std::int32_t value = 0;
};

template <class Integer>
bool read_whole(std::string_view text, Integer& value, std::int32_t base = 10) {
    const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    return error == std::errc{} && stop == text.data() + text.size();
}

/// The event in `fields`, which is what follows `E:`; nothing if it cannot be read.
std::optional<KernelEvent> parse_kernel_event(std::string_view fields) {
    fields = fields.substr(0, fields.find('#'));
    std::string_view fraction = take_word(fields);
    const std::string_view whole = take_until(fraction, '.');
    std::uint64_t seconds = 0;
    std::uint32_t microseconds = 0;
    std::uint16_t type = 0;
    KernelEvent event;
    if (whole.size() > 12 || !read_whole(whole, seconds) || fraction.size() != 6 ||
        !read_whole(fraction, microseconds) || !read_whole(take_word(fields), type, 16) ||
        !read_whole(take_word(fields), event.code, 16) ||
        !read_whole(take_word(fields), event.value) || !trim(fields).empty()) {
        return std::nullopt;
    }
    event.time = static_cast<std::int64_t>(seconds) * second + microseconds;
    event.type = static_cast<KernelEventType>(type);
    return event;
}

bool is_evemu_line(std::string_view line) {
    const std::string tag = to_lower(take_word(line));
    return tag == "e:" || (tag == "i:" && words(line).size() == 4);
}

/// The packets of one file. A packet is the events up to a SYN_REPORT, and has the time of its
/// first event.
class Device {
public:
    Device(InputFile file, Warn warn) : file_(std::move(file)), warn_(std::move(warn)) {
        read_ahead();
        if (!ahead_) {
            throw Error(file_.whole(), "the file has no events",
                        "record it again, and use the device meanwhile");
        }
    }

    [[nodiscard]] bool done() const { return !ahead_; }
    [[nodiscard]] std::int64_t next_time() const { return ahead_->time + shift_; }
    void shift(std::int64_t microseconds) { shift_ += microseconds; }

    void read_packet(Change& change) {
        // A packet that never ends must not swallow the rest of a file written by hand.
        constexpr std::int64_t longest_packet = 1000;
        const std::int64_t start = ahead_->time;
        for (bool closed = false; ahead_ && !closed && ahead_->time - start <= longest_packet;
             read_ahead()) {
            closed = ahead_->type == KernelEventType::sync && ahead_->code == 0;
            apply(*ahead_, change);
        }
        if (!ahead_) {
            losses_.report(file_.whole(), warn_);
        }
    }

private:
    void read_ahead() {
        const std::int64_t before = ahead_ ? ahead_->time : 0;
        ahead_.reset();
        while (const std::optional<std::string_view> text = file_.next_line()) {
            const std::string_view line = trim(*text);
            if (!starts_with_ignoring_case(line, "E:")) {
                blame(file_.location(), [&] { pad_.read_header_line(line); });
                continue;
            }
            ahead_ = parse_kernel_event(line.substr(2));
            if (!ahead_) {
                throw Error(file_.location(),
                            file_.line_is_unfinished() ? "the file is cut in mid-line"
                                                       : "cannot read the event " + quote(line),
                            "write 'E: SECONDS.MICROSECONDS TYPE CODE VALUE', with six digits "
                            "after the point");
            }
            if (ahead_->time < before - second) {
                throw Error(file_.location(), "the time runs backward",
                            "keep each recording in a file of its own");
            }
            ahead_->time = std::max(ahead_->time, before);
            return;
        }
    }

    void apply(const KernelEvent& event, Change& change) {
        constexpr std::uint16_t sync_dropped = 3;
        if (is_dropping_) {
            // The kernel's rule: all up to the next report is part of a packet whose start is lost.
            is_dropping_ = event.type != KernelEventType::sync || event.code != 0;
        } else if (event.type == KernelEventType::key) {
            press(event, change);
        } else if (event.type == KernelEventType::relative) {
            move(event, change);
        } else if (event.type == KernelEventType::absolute &&
                   !pad_.move(event.code, event.value, change)) {
            losses_.count("event", "of absolute axes, such as a touchpad's");
        } else if (event.type == KernelEventType::sync && event.code == sync_dropped) {
            losses_.count("stretch", "of events that the kernel lost while recording",
                          Doubt::cut_file);
            is_dropping_ = true;
        }
    }

    /// A value of 2 is a repeat, which shows that the key is held, perhaps from before the
    /// recording.
    void press(const KernelEvent& event, Change& change) {
        if (const std::optional<Key> key = pad_.key_of(event.code)) {
            change.buttons.emplace_back(Channel(*key), event.value != 0);
        } else if (event.value < 2) {
            losses_.count("event", "of keys that have no name here", Doubt::unread_input);
        }
    }

    void move(const KernelEvent& event, Change& change) {
        switch (event.code) {
            case 0x0: change.mouse_dx += event.value; break;
            case 0x1: change.mouse_dy += event.value; break;
            case 0x8: change.wheel += event.value; break;
            case 0xb:
            case 0xc: break;  // The wheels again, in finer steps.
            default:
                losses_.count("event", "of the horizontal wheel or other relative axes",
                              Doubt::unread_input);
        }
    }

    InputFile file_;
    Warn warn_;
    Losses losses_;
    std::optional<KernelEvent> ahead_;
    std::int64_t shift_ = 0;
    EvemuPad pad_;
    bool is_dropping_ = false;
};

class Evemu final : public SampledRecording {
public:
    Evemu(InputFile file, const RecordingOptions& options)
        : SampledRecording(file.whole(), options.warn),
          rate_(options.rate.value_or(usual_rate)),
          clock_(rate_) {
        devices_.emplace_back(std::move(file), options.warn);
        if (options.open_second) {
            add_second(options);
        }
        now_ = earliest().next_time();
    }

    [[nodiscard]] RecordingTraits traits() const override { return {rate_, false, true}; }

private:
    void add_second(const RecordingOptions& options) {
        InputFile file = options.open_second();
        const Location name = file.whole();
        if (find_recording_format(file) != &evemu_format) {
            throw Error(name, "this is no evemu recording", "merge one evemu file with another");
        }
        devices_.emplace_back(std::move(file), options.warn);
        const std::int64_t first = devices_.front().next_time();
        Device& other = devices_.back();
        if (options.second_offset) {
            other.shift(first - other.next_time() + *options.second_offset);
        } else if (std::min(first, other.next_time()) < unix_times_from) {
            other.shift(first - other.next_time());
            options.warn.doubt(
                Doubt::guessed_input, name,
                "each file counts from its own first event, so both are taken to start together; "
                "pass --offset with the seconds by which this one starts later");
        }
    }

    Device& earliest() {
        return *std::min_element(
            devices_.begin(), devices_.end(), [](const Device& a, const Device& b) {
                return !a.done() && (b.done() || a.next_time() < b.next_time());
            });
    }

    bool read_change(Change& change) override {
        Device& device = earliest();
        if (device.done()) {
            return false;
        }
        clock_.advance({static_cast<std::uint64_t>(device.next_time() - now_), second});
        now_ = device.next_time();
        change.tick = clock_.tick();
        device.read_packet(change);
        return true;
    }

    double rate_;
    TickClock clock_;
    std::int64_t now_ = 0;
    std::vector<Device> devices_;
};

}  // namespace

const RecordingFormat evemu_format = {
    ".evemu", is_evemu_line,
    [](InputFile file, const RecordingOptions& options) -> std::unique_ptr<Recording> {
        return std::make_unique<Evemu>(std::move(file), options);
    },
    nullptr};

}  // namespace ticktape
