// Finding the replays to check.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "base/error.hpp"

namespace ticktape {

struct SuiteEntry {
    std::filesystem::path replay;
    bool named = false;  ///< Whether the user gave this file, and not its folder.
};

/// Both lists are sorted.
struct Suite {
    std::vector<SuiteEntry> entries;
    std::vector<std::filesystem::path> orphans;  ///< Goldens that no replay uses.
};

/// Part `index` of `count`, from 1.
struct Shard {
    std::uint64_t index = 1;
    std::uint64_t count = 1;
};

/// Links are followed, unless they lead back to a folder above.
std::vector<std::filesystem::path> files_under(const std::filesystem::path& folder);

/// The replays that `paths` name or hold. Goldens and misnamed replays that are left over raise
/// doubts. Throws Error if one of the paths has none.
Suite find_suite(std::span<const std::string> paths, std::string_view golden_set, const Warn& warn);

/// Keeps the replays with a part of their path that one of the globs matches. Throws Error if a
/// glob matches none.
void filter_suite(Suite& suite, std::span<const std::string> globs);

/// `I/N`. Throws Error.
Shard read_shard(std::string_view text);

/// Of N shards, each keeps every N-th replay. Only the first keeps the orphans.
void take_shard(Suite& suite, Shard shard);

}  // namespace ticktape
