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
    /// `up=w`, `escape=none`, `arrows=wasd`, `space=action.jump`, `axis.left_x=axis.steer`,
    /// `p2.pad_a=space` or `p2=p1`. The last for a control wins, also over one for its player.
    /// Throws Error.
    void add(std::string_view assignment);

    [[nodiscard]] bool empty() const { return controls_.empty() && players_.empty(); }

    [[nodiscard]] Input apply(const Input& recorded) const;

private:
    /// Nothing if it is dropped.
    [[nodiscard]] std::optional<Channel> target_of(const Channel& channel) const;

    std::map<Channel, std::optional<Channel>> controls_;
    std::map<std::uint32_t, std::optional<std::uint32_t>> players_;
};

std::unique_ptr<Recording> remapped(std::unique_ptr<Recording> recording, Remap remap);

/// `recording`, which may be null, cut or padded with idle ticks to that length.
std::unique_ptr<Recording> with_length(std::unique_ptr<Recording> recording, std::uint64_t ticks);

/// `recording`, with `usual_dt` seconds for each tick that has no length of its own. It warns at
/// `name` if none has.
std::unique_ptr<Recording> with_frame_times(std::unique_ptr<Recording> recording, float usual_dt,
                                            Location name, Warn warn);

/// `recording`, ending with its last tick that has any input.
std::unique_ptr<Recording> without_idle_end(std::unique_ptr<Recording> recording);

struct Resampling {
    double recorded_rate = usual_rate;  ///< Of the rows that have no length of their own.
    double rate = usual_rate;           ///< Of the ticks that come out.
    std::optional<double> jitter{};     ///< The share by which their lengths may differ from that.
    std::uint64_t jitter_seed = 1;
    std::uint64_t least_ticks = 0;  ///< Idle ticks are added up to that length.
};

/// A press, a release, a stick's new place, a notch or an edit goes to the tick in which its row
/// starts. A row's pointer motion is shared among the ticks that it overlaps. `recording` may be
/// null. The result warns at `name`.
std::unique_ptr<Recording> resampled(std::unique_ptr<Recording> recording, const Resampling& how,
                                     Location name, Warn warn);

}  // namespace ticktape
