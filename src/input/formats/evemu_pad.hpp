// A gamepad as the Linux kernel shows it, from the header of an evemu file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include <ticktape/error.hpp>

#include "input/sampler.hpp"

namespace ticktape {

class EvemuPad {
public:
    /// Takes in any line that is no event. Throws Error.
    void read_header_line(std::string_view line);

    /// Nothing for a code that has no name here.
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

    std::vector<std::uint8_t> key_bits_;     ///< Which keys it has.
    std::map<std::uint16_t, Range> ranges_;  ///< Of its absolute axes.
    bool names_by_compass_ = false;
    Input state_;  ///< Only its axes are used.
};

}  // namespace ticktape
