#include "input/remap.hpp"

#include <array>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/parse.hpp"
#include "base/text.hpp"
#include "input/terms.hpp"

namespace ticktape {
namespace {

/// One control, or the four of a group.
std::vector<Channel> read_control_group(std::string_view word) {
    struct Group {
        std::string_view name;
        std::string_view keys;
    };
    static constexpr auto groups =
        std::to_array<Group>({{"arrows", "up left down right"},
                              {"wasd", "w a s d"},
                              {"dpad", "pad_up pad_left pad_down pad_right"}});
    std::string_view name = word;
    const std::uint32_t player = read_player_prefix(name);
    std::vector<Channel> controls;
    if (const Group* const group = find_named(groups, name)) {
        for (const std::string_view key : words(group->keys)) {
            controls.emplace_back(read_key(key), player);
        }
        return controls;
    }
    if (controls.emplace_back(read_control(word)).is_motion()) {
        throw Error(quote(word) + " cannot be remapped", "name a key, an action or an axis");
    }
    return controls;
}

}  // namespace

void Remap::add(std::string_view assignment) {
    const auto [from, to] = read_pair(assignment, '=', "FROM=TO, such as up=w or arrows=wasd");
    const bool drops = equal_ignoring_case(to, "none");
    if (const std::optional<std::uint32_t> player = read_player(from)) {
        players_[*player] = read_player(to);
        if (!drops && !players_[*player]) {
            throw Error(quote(to) + " is no player", "write the like of p2=p1, or p2=none");
        }
        return;
    }
    const std::vector<Channel> sources = read_control_group(from);
    if (drops) {
        for (const Channel& source : sources) {
            controls_[source].reset();
        }
        return;
    }
    const std::vector<Channel> targets = read_control_group(to);
    if (targets.size() != 1 && targets.size() != sources.size()) {
        throw Error("the two sides name different numbers of keys", "remap them one by one");
    }
    if (sources.front().is_button() != targets.front().is_button()) {
        throw Error(fmt::format("only one of {} and {} is an axis", quote(from), quote(to)),
                    "remap an axis to an axis, and a key or action to a key or action");
    }
    for (std::size_t i = 0; i < sources.size(); ++i) {
        controls_[sources[i]] = targets[targets.size() == 1 ? 0 : i];
    }
}

Input Remap::apply(const Input& recorded) const {
    Input input = recorded;
    std::vector<std::pair<Channel, float>> moved;
    for (const Channel& channel : channels_of(recorded)) {
        const std::optional<Channel> target = target_of(channel);
        if (target == channel) {
            continue;
        }
        channel.set(input, 0);
        if (target) {
            moved.emplace_back(*target, channel.get(recorded));
        }
    }
    for (const auto& [target, value] : moved) {
        target.set(input, target.get(input) + value);
    }
    return input;
}

std::optional<Channel> Remap::target_of(const Channel& channel) const {
    if (const auto control = controls_.find(channel); control != controls_.end()) {
        return control->second;
    }
    const auto player = players_.find(channel.player());
    if (player == players_.end() || channel.kind() == Channel::Kind::edits) {
        return channel;
    }
    return player->second ? std::optional(channel.of_player(*player->second)) : std::nullopt;
}

}  // namespace ticktape
