// An input that is opened when it is needed: a file, or text quoted in a replay.

#pragma once

#include <filesystem>
#include <functional>

#include <ticktape/error.hpp>

#include "base/io/input_file.hpp"

namespace ticktape {

struct InputRef {
    std::filesystem::path path;       ///< Empty for quoted text.
    Location where;                   ///< The flag or line that named the input.
    std::function<InputFile()> open;  ///< Null if there is no such input. Throws Error.

    explicit operator bool() const { return open != nullptr; }

    [[nodiscard]] bool is_quoted() const { return open != nullptr && path.empty(); }

    /// Whether the input can be opened only once.
    [[nodiscard]] bool is_pipe() const {
        return !path.empty() && (path == "-" || std::filesystem::is_other(path));
    }

    /// What messages call the input: its file, or the place where it is quoted.
    [[nodiscard]] Location name() const { return path.empty() ? where : Location{path.string()}; }
};

}  // namespace ticktape
