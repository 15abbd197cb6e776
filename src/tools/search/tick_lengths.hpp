// Frame times for input that a search makes up. They are always ones that the game could meet.
#pragma once

#include <optional>
#include <vector>

#include "base/random.hpp"
#include "run/scenario/scenario.hpp"

namespace ticktape {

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

/// `clip` without the lengths of its ticks.
Clip without_lengths(const Clip& clip);

/// `clip` with the lengths of the ticks of `other`, which is as long.
Clip with_lengths_of(const Clip& other, Clip clip);

/// Seconds that an ordinary tick of `clip` lasts: 1 / rate if that is among the middle half of its
/// lengths, and otherwise their median. Nothing if its ticks have none.
std::optional<float> ordinary_length(const Clip& clip);

}  // namespace ticktape
