#include "run/loop/input_usage.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "input/terms.hpp"

namespace ticktape {

std::string InputUsage::warning() const {
    if (settled_ || unused_.empty()) {
        return "";
    }
    return fmt::format(
        "the model {} uses none of the recorded input ({}); `models {}` lists its controls, and "
        "--remap FROM=TO renames keys",
        model_.name, printable(fmt::format("{}", fmt::join(unused_, " "))), model_.name);
}

void InputUsage::note(const Input& input) {
    const std::string held = key_names(input.keys);
    const std::vector<std::string_view> keys = words(held);
    std::vector<std::string> names(keys.begin(), keys.end());
    if (input.mouse_dx != 0 || input.mouse_dy != 0) {
        names.emplace_back("mouse");
    }
    if (input.wheel != 0) {
        names.emplace_back("wheel");
    }
    for (const Axis& axis : input.axes) {
        names.push_back("axis." + axis.name);
    }
    // A model that lists no controls may still have some.
    settled_ = !input.edits.empty() || model_.controls.empty();
    for (const std::string& name : names) {
        for (const Control& control : model_.controls) {
            const std::vector<std::string_view> inputs = words(control.inputs);
            settled_ = settled_ || std::find(inputs.begin(), inputs.end(), name) != inputs.end();
        }
        if (unused_.size() < 32 &&
            std::find(unused_.begin(), unused_.end(), name) == unused_.end()) {
            unused_.push_back(name);
        }
    }
}

}  // namespace ticktape
