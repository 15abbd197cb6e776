#include <algorithm>
#include <unordered_map>

#include <ticktape/input/input.hpp>

#include "base/text.hpp"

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
    const Axis* const found = find_named(axes, name);
    return found != nullptr ? found->value : 0;
}

void Input::set_axis(std::string_view name, float value) {
    const std::string lower = to_lower(name);
    std::erase_if(axes, [&](const Axis& axis) { return axis.name == lower; });
    if (value != 0) {
        const auto later = [&](const Axis& axis) { return axis.name > lower; };
        axes.insert(std::find_if(axes.begin(), axes.end(), later), {lower, value});
    }
}

bool Input::idle() const {
    return *this == Input{};
}

void Input::clear() {
    keys = {};
    mouse_dx = mouse_dy = wheel = 0;
    axes.clear();
    edits.clear();
}

}  // namespace ticktape
