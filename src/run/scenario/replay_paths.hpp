// How replays and their goldens are named.
#pragma once

#include <filesystem>

namespace ticktape {

/// Whether the path is NAME.replay.toml, which may be gzipped.
bool has_replay_name(const std::filesystem::path& path);

/// Whether a name that is no replay's looks like a slip, such as NAME.replay.toml.txt.
bool nearly_has_replay_name(const std::filesystem::path& path);

/// Whether the path is NAME.trace.csv or a log in its place, which may be gzipped.
bool has_golden_name(const std::filesystem::path& path);

/// The folder and the NAME of a replay or a golden.
std::filesystem::path name_of_check(const std::filesystem::path& path);

/// The replay that a golden of that name belongs to.
std::filesystem::path replay_of(const std::filesystem::path& golden);

/// The gzipped golden if only that exists, and otherwise the plain one.
std::filesystem::path golden_of(const std::filesystem::path& replay);

/// The golden if it exists, and otherwise a game's own log in its place, such as NAME.trace.jsonl.
std::filesystem::path stored_golden_of(const std::filesystem::path& replay);

}  // namespace ticktape
