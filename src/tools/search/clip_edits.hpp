// Edits to stretches of a clip.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "input/clip.hpp"

namespace ticktape {

/// The channels that `clip` uses, in a fixed order.
std::vector<Channel> channels_in(const Clip& clip);

/// The ticks from `first`, counting from 0, up to but not including `end`.
struct TickRange {
    std::uint64_t first = 0;
    std::uint64_t end = 0;

    [[nodiscard]] std::uint64_t size() const { return end - first; }
};

/// The part of `clip` in `range`.
Clip slice(const Clip& clip, TickRange range);

/// `clip` with `part` in place of `range`.
Clip splice(const Clip& clip, TickRange range, const Clip& part);

/// `clip` with `change` applied to the input of every tick.
Clip transformed(const Clip& clip, const std::function<void(Input&)>& change);

}  // namespace ticktape
