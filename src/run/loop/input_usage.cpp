#include "run/loop/input_usage.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "input/channel.hpp"

namespace ticktape {

std::string InputUsage::warning() const {
    if (settled_ || unused_.empty()) {
        return "";
    }
    return fmt::format(
        "the model {} uses none of the recorded input ({}); `models {}` lists its controls, and "
        "--remap FROM=TO renames them",
        model_.name, printable(fmt::format("{}", fmt::join(unused_, " "))), model_.name);
}

void InputUsage::note(const Input& input) {
    std::vector<std::string> names;
    for (const Channel& channel : channels_of(input)) {
        if (channel.kind() != Channel::Kind::edits) {
            names.push_back(channel.control_name());
        }
    }
    // A model that lists no controls may still have some.
    settled_ = !input.edits.empty() || model_.controls.empty();
    for (const std::string& name : names) {
        for (const Control& control : model_.controls) {
            for (const std::string_view listed : words(control.inputs)) {
                settled_ = settled_ || equal_ignoring_case(listed, name);
            }
        }
        if (unused_.size() < 32 &&
            std::find(unused_.begin(), unused_.end(), name) == unused_.end()) {
            unused_.push_back(name);
        }
    }
}

}  // namespace ticktape
