// What `convert` does: a recording, a pattern or a trace, in another format.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "base/error.hpp"
#include "run/scenario/options.hpp"

namespace ticktape {

struct ConvertRequest {
    std::filesystem::path in;
    std::span<const Override> overrides;
    std::filesystem::path out;
    std::optional<std::string> extension;  ///< Without its dot, in place of `out`'s own.
};

/// Throws Error.
void convert(const ConvertRequest& request, const Warn& warn);

}  // namespace ticktape
