#include <algorithm>
#include <unordered_map>

#include <fmt/format.h>

#include <ticktape/error.hpp>
#include <ticktape/input/input.hpp>

#include "base/text.hpp"
#include "input/terms.hpp"

namespace ticktape {

std::optional<Key> Key::find(std::string_view name) {
    static const auto by_name = [] {
        std::unordered_map<std::string_view, Key> table;
        for (std::size_t i = 0; i < names.size(); ++i) {
            table.emplace(names[i], at(i));
        }
        return table;
    }();
    const auto found = by_name.find(to_lower(name));
    return found == by_name.end() ? std::nullopt : std::optional(found->second);
}

float Input::axis(std::string_view name) const {
    if (const std::uint32_t number = take_further_player(name); number > 1) {
        return player(number).axis(name);
    }
    float value = 0;
    for (const Axis& own : axes) {
        if (equal_ignoring_case(own.name, name)) {
            return own.value;
        }
        if (equal_ignoring_case(without_first_player(own.name), name)) {
            value = own.value;
        }
    }
    return value;
}

void Input::set_axis(std::string_view name, float value) {
    if (const std::uint32_t number = take_further_player(name); number > 1) {
        Input other = player(number);
        other.set_axis(name, value);
        set_player(number, std::move(other));
        return;
    }
    const std::string lower = to_lower(name);
    std::erase_if(axes, [&](const Axis& axis) { return axis.name == lower; });
    if (value != 0) {
        const auto later = [&](const Axis& axis) { return axis.name > lower; };
        axes.insert(std::find_if(axes.begin(), axes.end(), later), {lower, value});
    }
}

bool Input::action(std::string_view name) const {
    const Input& owner = player(take_further_player(name));
    return std::ranges::any_of(
        owner.actions, [name](const std::string& own) { return equal_ignoring_case(own, name); });
}

void Input::set_action(std::string_view name, bool is_held) {
    if (const std::uint32_t number = take_further_player(name); number > 1) {
        Input other = player(number);
        other.set_action(name, is_held);
        set_player(number, std::move(other));
        return;
    }
    const std::string lower = to_lower(name);
    std::erase(actions, lower);
    if (is_held) {
        actions.insert(std::ranges::upper_bound(actions, lower), lower);
    }
}

const Input& Input::player(std::uint32_t number) const {
    static const Input nobody{};
    if (number == 1) {
        return *this;
    }
    return number > 1 && number - 2 < others.size() ? others[number - 2] : nobody;
}

void Input::set_player(std::uint32_t number, Input input) {
    if (number < 1 || number > most_players) {
        throw Error(fmt::format("there is no player {}", number),
                    fmt::format("players count from 1 to {}", most_players));
    }
    others.resize(std::max<std::size_t>(others.size(), number - 1));
    Input& own = number == 1 ? *this : others[number - 2];
    own.keys = input.keys;
    own.mouse_dx = input.mouse_dx;
    own.mouse_dy = input.mouse_dy;
    own.wheel = input.wheel;
    own.axes = std::move(input.axes);
    own.actions = std::move(input.actions);
    while (!others.empty() && others.back().idle()) {
        others.pop_back();
    }
}

bool Input::idle() const {
    const bool moves = mouse_dx != 0 || mouse_dy != 0 || wheel != 0;
    return keys.empty() && !moves && axes.empty() && edits.empty() && actions.empty() &&
           std::ranges::all_of(others, &Input::idle);
}

void Input::clear() {
    keys = {};
    mouse_dx = mouse_dy = wheel = 0;
    axes.clear();
    edits.clear();
    actions.clear();
    others.clear();
    dt.reset();
}

}  // namespace ticktape
