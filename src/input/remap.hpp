// Other names for a recording's controls.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>

#include "input/channel.hpp"

namespace ticktape {

/// All of the names apply at once, so two keys or two players can be swapped.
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

}  // namespace ticktape
