#include "run/scenario/replay_paths.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

#include <ticktape/error.hpp>

#include "base/text.hpp"

namespace ticktape {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view replay_suffix = ".replay.toml";

/// The first is what ticktape writes. The others are a game's own logs.
constexpr auto golden_suffixes =
    std::to_array<std::string_view>({".trace.csv", ".trace.jsonl", ".trace.log", ".trace.txt"});

/// NAME for NAME + `suffix`, which may be gzipped; otherwise nothing.
std::optional<std::string> name_before(std::string_view suffix, const fs::path& path) {
    const std::string name = path.filename().string();
    for (const std::string& ending : {std::string(suffix), std::string(suffix) + ".gz"}) {
        if (to_lower(name).ends_with(ending)) {
            return name.substr(0, name.size() - ending.size());
        }
    }
    return std::nullopt;
}

std::optional<std::string> name_of_golden(const fs::path& path) {
    for (const std::string_view suffix : golden_suffixes) {
        if (std::optional<std::string> name = name_before(suffix, path)) {
            return name;
        }
    }
    return std::nullopt;
}

/// The gzipped file if only that exists, and otherwise the plain one.
fs::path golden_with(std::string_view suffix, const fs::path& replay, std::string_view set) {
    const fs::path plain =
        name_of_check(replay).concat(set.empty() ? "" : ".").concat(set).concat(suffix);
    const fs::path packed = fs::path(plain).concat(".gz");
    return !fs::exists(plain) && fs::exists(packed) ? packed : plain;
}

}  // namespace

bool has_replay_name(const fs::path& path) {
    return name_before(replay_suffix, path).has_value();
}

bool nearly_has_replay_name(const fs::path& path) {
    const std::string name = to_lower(path.filename().string());
    const bool is_editors_copy = name.starts_with('.') || name.ends_with('~');
    const bool says_replay = matches_glob("*replay*", name) || matches_glob("*reply*", name);
    const bool says_toml = matches_glob("*.toml*", name) || name.ends_with(".tml");
    return says_replay && says_toml && !is_editors_copy;
}

bool has_golden_name(const fs::path& path) {
    return name_of_golden(path).has_value();
}

fs::path name_of_check(const fs::path& path) {
    const std::optional<std::string> name =
        has_replay_name(path) ? name_before(replay_suffix, path) : name_of_golden(path);
    return path.parent_path() / name.value_or(path.stem().string());
}

fs::path replay_of(const fs::path& golden) {
    return name_of_check(golden).concat(replay_suffix);
}

std::string read_golden_set(std::string_view name) {
    const auto is_allowed = [](char c) {
        return is_letter(c) || is_digit(c) || c == '-' || c == '_';
    };
    if (name.empty() || !std::ranges::all_of(name, is_allowed)) {
        throw Error("the set is named " + quote(name), "use only letters, digits, - and _");
    }
    return std::string(name);
}

fs::path golden_of(const fs::path& replay, std::string_view set) {
    return golden_with(golden_suffixes.front(), replay, set);
}

fs::path stored_golden_of(const fs::path& replay, std::string_view set) {
    for (const std::string_view suffix : golden_suffixes) {
        if (fs::path golden = golden_with(suffix, replay, set); fs::exists(golden)) {
            return golden;
        }
    }
    return golden_of(replay, set);
}

}  // namespace ticktape
