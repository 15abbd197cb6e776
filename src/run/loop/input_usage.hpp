// Noticing a recording that was made for other controls, and controls that are misspelt.
#pragma once

#include <string>
#include <vector>

#include <ticktape/model/model.hpp>

#include "input/channel.hpp"

namespace ticktape {

class InputUsage {
public:
    explicit InputUsage(const ModelInfo& model) : model_(model) {}

    /// Notes that an expression reads it. An action or an axis may have any name, so a misspelt one
    /// would just be 0.
    void await(const Channel& channel);

    void see(const Input& input) {
        if (!settled_ && !input.idle()) {
            note(input);
        }
        std::erase_if(awaited_, [&](const Channel& channel) { return channel.get(input) != 0; });
    }

    /// Empty unless there was input, and the model lists none of it among its controls.
    [[nodiscard]] std::string unused_input_warning() const;

    /// Empty unless an action or axis is awaited that neither the model nor the input has.
    [[nodiscard]] std::string absent_control_warning() const;

private:
    [[nodiscard]] bool is_listed(std::string_view name) const;
    void note(const Input& input);

    ModelInfo model_;
    bool settled_ = false;  ///< Whether some input has been of use.
    std::vector<std::string> unused_;
    std::vector<Channel> awaited_;
};

}  // namespace ticktape
