// Recordings made from other recordings.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string_view>

#include "input/channel.hpp"
#include "input/recording.hpp"

namespace ticktape {

/// Other names for a recording's controls. All of the names apply at once, so two keys or two
/// players can be swapped.
class Remap {
public:
    /// Takes an assignment such as `up=w`, `escape=none`, `arrows=wasd`, `space=action.jump`,
    /// `axis.left_x=axis.steer`, `p2.pad_a=space` or `p2=p1`. The last assignment to a control
    /// wins, also over an assignment to its player. Throws Error.
    void add(std::string_view assignment);

    [[nodiscard]] bool empty() const { return controls_.empty() && players_.empty(); }

    [[nodiscard]] Input apply(const Input& recorded) const;

private:
    /// The channel that `channel` becomes; nothing if it is dropped.
    [[nodiscard]] std::optional<Channel> target_of(const Channel& channel) const;

    std::map<Channel, std::optional<Channel>> controls_;
    std::map<std::uint32_t, std::optional<std::uint32_t>> players_;
};

std::unique_ptr<Recording> remapped(std::unique_ptr<Recording> recording, Remap remap);

/// `recording`, which may be null, cut or padded with idle ticks to that length.
std::unique_ptr<Recording> with_length(std::unique_ptr<Recording> recording, std::uint64_t ticks);

/// `recording`, with `usual_dt` seconds for each tick that has no length of its own.
std::unique_ptr<Recording> with_frame_times(std::unique_ptr<Recording> recording, float usual_dt);

/// `recording`, ending with its last tick that has any input.
std::unique_ptr<Recording> without_idle_end(std::unique_ptr<Recording> recording);

struct Resampling {
    double recorded_rate = usual_rate;  ///< Rows a second, where they have no length of their own.
    double rate = usual_rate;           ///< Ticks a second in the result.
    /// The share by which a tick's length may differ from 1 / rate.
    std::optional<double> jitter{};
    std::uint64_t jitter_seed = 1;
    std::uint64_t least_ticks = 0;  ///< Idle ticks are added up to this length.
};

/// `recording` at another rate, or on uneven frames. A press, a release, a stick's new place, a
/// notch or an edit goes to the tick in which its row starts. A row's pointer motion is shared
/// among the ticks that it overlaps. `recording` may be null. The result warns at `name`.
std::unique_ptr<Recording> resampled(std::unique_ptr<Recording> recording, const Resampling& how,
                                     Location name, Warn warn);

}  // namespace ticktape
