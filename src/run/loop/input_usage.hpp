// Noticing a recording that was made for other controls.
#pragma once

#include <ticktape/model/model.hpp>

namespace ticktape {

class InputUsage {
public:
    explicit InputUsage(const ModelInfo& model) : model_(model) {}

    void see(const Input& input) {
        if (!settled_ && !input.idle()) {
            note(input);
        }
    }

    /// Empty unless there was input, and the model lists none of it among its controls.
    [[nodiscard]] std::string warning() const;

private:
    void note(const Input& input);

    ModelInfo model_;
    bool settled_ = false;  ///< Whether some input has been of use.
    std::vector<std::string> unused_;
};

}  // namespace ticktape
