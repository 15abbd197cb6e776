// The edits that a search makes to a clip: to stretches of it, and to the lengths of its ticks.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "base/random.hpp"
#include "input/clip.hpp"
#include "run/scenario/scenario.hpp"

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

/// `first` and then `second`.
Clip joined(Clip first, const Clip& second);

/// `clip` with `change` applied to the input of every tick.
Clip transformed(const Clip& clip, const std::function<void(Input&)>& change);

/// `clip` without the lengths of its ticks.
Clip without_lengths(const Clip& clip);

/// `clip` with the lengths of the ticks of `other`, which is as long.
Clip with_lengths_of(const Clip& other, Clip clip);

/// Seconds that an ordinary tick of `clip` lasts: 1 / rate if that is among the middle half of its
/// lengths, and otherwise their median. Nothing if its ticks have none.
std::optional<float> ordinary_length(const Clip& clip);

/// Frame times for input that a search makes up. They are always ones that the game could meet.
class TickLengths {
public:
    /// For ticks that all last 1 / rate.
    TickLengths() = default;

    /// `recorded` is the scenario's own input. Throws Error if its frame times are wanted, and it
    /// is empty.
    TickLengths(const Scenario& scenario, const Clip& recorded);

    /// `clip` with a length for each tick, if the scenario's are uneven: drawn by its jitter, or a
    /// stretch of the recorded ones in their order.
    [[nodiscard]] Clip given_to(Clip clip, Random& random) const;

private:
    double rate_ = usual_rate;
    std::optional<double> jitter_;
    std::vector<float> recorded_;
};

}  // namespace ticktape
