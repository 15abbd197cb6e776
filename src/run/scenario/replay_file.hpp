// Replays: TOML files that each describe one run. Opening one never runs anything. The project file
// has the same keys and a few more, and only it can name a program.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "run/scenario/options.hpp"

namespace ticktape {

struct Replay {
    std::vector<OptionValue> values;
    bool has_trace_table = false;
};

struct Project {
    std::vector<Override> defaults;
    std::vector<std::string> controls;  ///< For `fuzz`.
    std::vector<std::string> paths;     ///< For a bare `check`.
};

/// Whether the content of `file`, or failing that its name, is a replay's.
bool is_replay(InputFile& file);

/// The replay's paths are relative to `folder`. Throws Error.
Replay read_replay(InputFile& file, const std::filesystem::path& folder);

/// Throws Error.
Project read_project(InputFile& file);

}  // namespace ticktape
