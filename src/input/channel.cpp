#include "input/channel.hpp"

#include <algorithm>
#include <utility>

#include <ticktape/error.hpp>

#include "base/text.hpp"
#include "input/terms.hpp"

namespace ticktape {
namespace {

void add_channels_of_player(const Input& own, std::uint32_t player, std::vector<Channel>& all) {
    using Kind = Channel::Kind;
    for (const auto& [kind, is_used] : {std::pair{Kind::mouse_x, own.mouse_dx != 0},
                                        {Kind::mouse_y, own.mouse_dy != 0},
                                        {Kind::wheel, own.wheel != 0},
                                        {Kind::edits, !own.edits.empty()}}) {
        if (is_used) {
            all.emplace_back(kind, player);
        }
    }
    for (const Axis& axis : own.axes) {
        all.emplace_back(Kind::axis, player, axis.name);
    }
    KeySet left = own.keys;
    for (std::size_t index = 0; !left.empty(); ++index) {
        if (const Key key = Key::at(index); left.contains(key)) {
            all.emplace_back(key, player);
            left.set(key, false);
        }
    }
    for (const std::string& action : own.actions) {
        all.emplace_back(Kind::action, player, action);
    }
}

}  // namespace

Channel::Channel(Kind kind, std::uint32_t player, std::string_view name)
    : player_(player), kind_(kind) {
    if (const std::uint32_t named = take_further_player(name); named > 1) {
        player_ = named;
    }
    name_ = to_lower(name);
}

float Channel::get(const Input& input) const {
    const Input& own = input.player(player_);
    switch (kind_) {
        case Kind::key: return own.held(key()) ? 1 : 0;
        case Kind::action: return own.action(name_) ? 1 : 0;
        case Kind::mouse_x: return own.mouse_dx;
        case Kind::mouse_y: return own.mouse_dy;
        case Kind::wheel: return own.wheel;
        case Kind::axis: return own.axis(name_);
        case Kind::edits: return static_cast<float>(own.edits.size());
    }
    return 0;
}

void Channel::set(Input& input, float value) const {
    value += 0.0F;  // No -0.
    if (player_ == 1) {
        set_own(input, value);
        return;
    }
    Input own = input.player(player_);
    set_own(own, value);
    input.set_player(player_, std::move(own));
}

void Channel::set_own(Input& own, float value) const {
    switch (kind_) {
        case Kind::key: own.keys.set(key(), value != 0); break;
        case Kind::action: own.set_action(name_, value != 0); break;
        case Kind::mouse_x: own.mouse_dx = value; break;
        case Kind::mouse_y: own.mouse_dy = value; break;
        case Kind::wheel: own.wheel = value; break;
        case Kind::axis: own.set_axis(name_, value); break;
        case Kind::edits:
            own.edits.resize(std::min(own.edits.size(), static_cast<std::size_t>(value)));
            break;
    }
}

std::string Channel::control_name() const {
    std::string word = player_prefix(player_);
    switch (kind_) {
        case Kind::key: return word.append(key().name());
        case Kind::action: return word.append(action_prefix).append(name_as_word(name_));
        case Kind::mouse_x:
        case Kind::mouse_y: return word.append("mouse");
        case Kind::wheel: return word.append("wheel");
        case Kind::axis: return word.append(axis_prefix).append(name_as_word(name_));
        case Kind::edits: break;
    }
    return "";
}

Channel Channel::of_player(std::uint32_t player) const {
    Channel other = *this;
    other.player_ = player;
    return other;
}

std::vector<Channel> channels_of(const Input& input) {
    std::vector<Channel> all;
    for (std::uint32_t player = 1; player <= input.others.size() + 1; ++player) {
        add_channels_of_player(input.player(player), player, all);
    }
    return all;
}

void add_used_channels(Input& all, const Input& input) {
    all.keys |= input.keys;
    for (float Input::*const motion : {&Input::mouse_dx, &Input::mouse_dy, &Input::wheel}) {
        all.*motion = input.*motion != 0 ? 1 : all.*motion;
    }
    for (const Axis& axis : input.axes) {
        if (all.axis(axis.name) == 0) {
            all.set_axis(axis.name, 1);
        }
    }
    for (const std::string& action : input.actions) {
        if (!all.action(action)) {
            all.set_action(action);
        }
    }
    all.others.resize(std::max(all.others.size(), input.others.size()));
    for (std::size_t i = 0; i < input.others.size(); ++i) {
        add_used_channels(all.others[i], input.others[i]);
    }
}

std::vector<Channel> buttons_of(const Input& input) {
    std::vector<Channel> buttons = channels_of(input);
    std::erase_if(buttons, [](const Channel& channel) { return !channel.is_button(); });
    return buttons;
}

std::vector<Axis> axes_of_all(const Input& input) {
    std::vector<Axis> all = input.axes;
    for (std::uint32_t player = 2; player <= input.others.size() + 1; ++player) {
        for (const Axis& axis : input.player(player).axes) {
            all.push_back({player_prefix(player) + axis.name, axis.value});
        }
    }
    std::ranges::sort(all, {}, &Axis::name);
    return all;
}

Channel read_control(std::string_view word) {
    using Kind = Channel::Kind;
    const std::uint32_t player = read_player_prefix(word);
    for (const auto& [prefix, kind] :
         {std::pair{axis_prefix, Kind::axis}, {action_prefix, Kind::action}}) {
        if (equal_ignoring_case(word, prefix)) {
            throw Error("no name follows " + quote(word), "write a blank in a name as %20");
        }
        if (starts_with_ignoring_case(word, prefix)) {
            return Channel(kind, player, name_of_word(word.substr(prefix.size())));
        }
    }
    if (equal_ignoring_case(word, "mouse")) {
        return Channel(Kind::mouse_x, player);
    }
    if (equal_ignoring_case(word, "wheel")) {
        return Channel(Kind::wheel, player);
    }
    return Channel(read_key(word), player);
}

std::optional<Channel> find_motion(std::string_view name) {
    using Kind = Channel::Kind;
    const std::uint32_t player = read_player_prefix(name);
    for (const auto& [word, kind] : {std::pair{"mouse_dx", Kind::mouse_x},
                                     {"mouse_dy", Kind::mouse_y},
                                     {"wheel", Kind::wheel}}) {
        if (equal_ignoring_case(name, word)) {
            return Channel(kind, player);
        }
    }
    return std::nullopt;
}

Channel read_button_control(std::string_view word) {
    Channel channel = read_control(word);
    if (!channel.is_button()) {
        throw Error(quote(word) + " cannot be held", "name a key, or an action as action.NAME");
    }
    return channel;
}

}  // namespace ticktape
