// Feeding bits into a circuit.
#pragma once

#include <ticktape/model/model.hpp>

#include "circuit/harness.hpp"
#include "input/recording.hpp"

namespace ticktape {

/// The pulses that one port is fed.
class PulseTrain {
public:
    /// Throws Error if the port's keys do not fit together.
    PulseTrain(const Port& port, std::optional<std::uint64_t> clock);

    [[nodiscard]] Point position() const { return position_; }
    [[nodiscard]] std::uint64_t end() const { return beats_.count > 0 ? beats_.end() : 0; }

    /// The first tick from `tick` on that has a pulse, or `forever`.
    [[nodiscard]] std::uint64_t next_pulse(std::uint64_t tick) const;

private:
    Point position_;
    std::string bits_;
    Beats beats_;
};

/// Throws Error.
std::vector<PulseTrain> pulse_trains(const Harness& harness);

/// `recording`, which may be null, with the pulses as further edits. It is at least `length` long,
/// which must cover them.
std::unique_ptr<Recording> with_pulses(std::unique_ptr<Recording> recording,
                                       std::vector<PulseTrain> trains, std::uint64_t length);

}  // namespace ticktape
