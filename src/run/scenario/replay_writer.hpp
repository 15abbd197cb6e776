// Writing a scenario, with other input, as a replay.
#pragma once

#include <span>

#include "run/scenario/scenario.hpp"

namespace ticktape {

/// `text` in TOML's quotes. Throws Error if it is not UTF-8.
std::string toml_string(std::string_view text);

/// `values` stand in for the scenario's own. `clip` becomes an inline tape, and the lines of
/// `comment` go on top. Paths are made relative to `folder`. Throws Error.
std::string replay_text(const Scenario& scenario, std::span<const OptionValue> values,
                        const Clip& clip, std::string_view comment,
                        const std::filesystem::path& folder);

}  // namespace ticktape
