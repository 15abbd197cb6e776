// How replays and their goldens are named.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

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

/// Checks the name of a set of goldens, which are REPLAY.SET.trace.csv. Throws Error.
std::string read_golden_set(std::string_view name);

/// The gzipped golden if only that exists, and otherwise the plain one. `set` is empty for the
/// usual golden.
std::filesystem::path golden_of(const std::filesystem::path& replay, std::string_view set = {});

/// The golden if it exists, and otherwise a game's own log in its place, such as NAME.trace.jsonl.
std::filesystem::path stored_golden_of(const std::filesystem::path& replay,
                                       std::string_view set = {});

}  // namespace ticktape
