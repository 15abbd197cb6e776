#include "run/scenario/replay_paths.hpp"

#include <optional>
#include <string>
#include <string_view>

#include "base/text.hpp"

namespace ticktape {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view replay_suffix = ".replay.toml";
constexpr std::string_view golden_suffix = ".trace.csv";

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
    return name_before(golden_suffix, path).has_value();
}

fs::path golden_of(const fs::path& replay) {
    const std::string name = name_before(replay_suffix, replay).value_or(replay.stem().string());
    const fs::path plain = replay.parent_path() / (name + std::string(golden_suffix));
    const fs::path packed = plain.string() + ".gz";
    return !fs::exists(plain) && fs::exists(packed) ? packed : plain;
}

fs::path stored_golden_of(const fs::path& replay) {
    fs::path own = golden_of(replay);
    if (fs::exists(own)) {
        return own;
    }
    for (const char* extension : {".jsonl", ".jsonl.gz", ".log", ".log.gz", ".txt", ".txt.gz"}) {
        if (fs::path log = fs::path(own).replace_extension(extension); fs::exists(log)) {
            return log;
        }
    }
    return own;
}

}  // namespace ticktape
