#include "run/loop/input_usage.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"

namespace ticktape {

void InputUsage::await(const Channel& channel) {
    const bool has_free_name = !channel.name().empty();
    if (has_free_name && !is_listed(channel.control_name()) &&
        std::ranges::count(awaited_, channel) == 0) {
        awaited_.push_back(channel);
    }
}

std::string InputUsage::unused_input_warning() const {
    if (settled_ || unused_.empty()) {
        return "";
    }
    return fmt::format(
        "the model {} uses none of the recorded input ({}); `models {}` lists its controls, and "
        "--remap FROM=TO renames them",
        model_.name, printable(fmt::format("{}", fmt::join(unused_, " "))), model_.name);
}

std::string InputUsage::absent_control_warning() const {
    if (awaited_.empty()) {
        return "";
    }
    std::vector<std::string> names;
    names.reserve(awaited_.size());
    for (const Channel& channel : awaited_) {
        names.push_back(printable(channel.control_name()));
    }
    return fmt::format("an expression reads {}, which the input never has; check the spelling",
                       fmt::join(names, " and "));
}

bool InputUsage::is_listed(std::string_view name) const {
    return std::ranges::any_of(model_.controls, [&](const Control& control) {
        return std::ranges::any_of(words(control.inputs), [&](std::string_view listed) {
            return equal_ignoring_case(listed, name);
        });
    });
}

void InputUsage::note(const Input& input) {
    constexpr std::size_t most_unused = 32;
    // A model that lists no controls may still have some.
    settled_ = !input.edits.empty() || model_.controls.empty();
    for (const Channel& channel : channels_of(input)) {
        if (channel.kind() == Channel::Kind::edits) {
            continue;
        }
        const std::string name = channel.control_name();
        settled_ = settled_ || is_listed(name);
        if (unused_.size() < most_unused && std::ranges::count(unused_, name) == 0) {
            unused_.push_back(name);
        }
    }
}

}  // namespace ticktape
