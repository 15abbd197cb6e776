#include "input/formats/evemu_pad.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <string>

#include <fmt/format.h>

#include "base/parse.hpp"
#include "base/text.hpp"
#include "input/formats/key_codes.hpp"

namespace ticktape {
namespace {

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

/// Their drivers name buttons by their places. Microsoft's calls X, which is in the west, north.
constexpr std::array<std::uint64_t, 2> compass_vendors = {0x054c, 0x057e};

std::uint64_t hexadecimal(std::string_view word) {
    return parse_word(fmt::format("0x{}", word)).value_or(0);
}
}  // namespace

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

/// An index into `pad_axes`.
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

}  // namespace ticktape
