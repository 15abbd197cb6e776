// Replays: TOML files that each describe one run. Opening one never runs anything.
#pragma once

#include "run/scenario/scenario.hpp"

namespace ticktape {

/// Whether the content of `file`, or failing that its name, is a replay's.
bool is_replay(InputFile& file);

/// Applies the replay to `scenario`. Its paths are relative to `folder`. Throws Error.
void read_replay(InputFile& file, const std::filesystem::path& folder, Scenario& scenario);

}  // namespace ticktape
