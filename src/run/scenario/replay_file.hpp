// Replays: TOML files that each describe one run. Opening one never runs anything.
#pragma once

#include <filesystem>
#include <vector>

#include "run/scenario/options.hpp"

namespace ticktape {

struct Replay {
    std::vector<OptionValue> values;
    bool has_trace_table = false;
};

/// Whether the content of `file`, or failing that its name, is a replay's.
bool is_replay(InputFile& file);

/// The replay's paths are relative to `folder`. Throws Error.
Replay read_replay(InputFile& file, const std::filesystem::path& folder);

}  // namespace ticktape
