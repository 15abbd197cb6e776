#include "tools/check/suite.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <ticktape/error.hpp>

#include "base/io/output_file.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "run/scenario/replay_file.hpp"
#include "run/scenario/replay_paths.hpp"

namespace ticktape {
namespace {

namespace fs = std::filesystem;

/// All files under `folder`. Links are followed, unless they lead back to a folder above.
void list_files(const fs::path& folder, std::vector<fs::path>& above,
                std::vector<fs::path>& files) {
    const fs::path real = fs::canonical(folder);
    if (std::find(above.begin(), above.end(), real) != above.end()) {
        return;
    }
    above.push_back(real);
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        if (entry.is_directory()) {
            list_files(entry.path(), above, files);
        } else {
            files.push_back(entry.path().lexically_normal());
        }
    }
    above.pop_back();
}

/// Other tools have files with these extensions too, but not with only a replay's keys.
bool reads_as_replay(const fs::path& path) {
    const std::string extension = format_extension(path);
    if ((extension != ".toml" && extension != ".replay") || !fs::is_regular_file(path)) {
        return false;
    }
    try {
        InputFile file(path);
        return std::ranges::any_of(read_replay(file, path.parent_path()).values,
                                   [](const OptionValue& value) {
                                       const std::string_view key = value.option->replay_key;
                                       return key == "input" || key == "tape" || key == "grid" ||
                                              key == "pattern" || key == "ticks";
                                   });
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

Suite find_suite(std::span<const std::string> paths, const Warn& warn) {
    std::map<fs::path, bool> replays;
    std::set<fs::path> goldens;
    std::set<fs::path> misnamed;
    for (const std::string& path : paths) {
        if (!fs::exists(path)) {
            throw Error({path}, "there is no such file or folder", "check the path");
        }
        bool found = false;
        if (fs::is_directory(path)) {
            std::vector<fs::path> above;
            std::vector<fs::path> files;
            list_files(path, above, files);
            for (const fs::path& file : files) {
                if (has_replay_name(file)) {
                    replays.emplace(file, false);
                    found = true;
                } else if (has_golden_name(file)) {
                    goldens.insert(file);
                } else if (nearly_has_replay_name(file) || reads_as_replay(file)) {
                    misnamed.insert(file);
                }
            }
        } else if (format_extension(path) == ".toml") {
            found = replays[fs::path(path).lexically_normal()] = true;
        }
        if (!found) {
            throw Error({path}, "no replay found",
                        "give NAME.replay.toml files, or folders with them");
        }
    }
    Suite suite;
    std::set<fs::path> names;
    for (const auto& [replay, named] : replays) {
        suite.entries.push_back({replay, named});
        misnamed.erase(replay);
        names.insert(name_of_check(replay));
    }
    for (const fs::path& file : misnamed) {
        warn.doubt(Doubt::misnamed_replay, {file.string()},
                   "it is not checked, since it is not named NAME.replay.toml; rename it");
    }
    for (const fs::path& golden : goldens) {
        const bool has_plain_twin =
            golden.extension() == ".gz" && goldens.contains(fs::path(golden).replace_extension());
        if (!names.contains(name_of_check(golden)) || has_plain_twin) {
            suite.orphans.push_back(golden);
            warn.doubt(Doubt::orphan_golden, {golden.string()},
                       has_plain_twin
                           ? "its replay uses the golden that is not gzipped; remove one of the two"
                           : "no replay uses this golden; rename it as its replay was renamed, or "
                             "remove it");
        }
    }
    return suite;
}

void filter_suite(Suite& suite, std::span<const std::string> globs) {
    const auto matches = [](const std::string& glob, const SuiteEntry& entry) {
        return matches_glob('*' + glob + '*', entry.replay.generic_string());
    };
    for (const std::string& glob : globs) {
        if (std::none_of(suite.entries.begin(), suite.entries.end(),
                         [&](const SuiteEntry& entry) { return matches(glob, entry); })) {
            throw Error({"--filter"}, "no replay matches " + quote(glob),
                        "give a part of a replay's path");
        }
    }
    std::erase_if(suite.entries, [&](const SuiteEntry& entry) {
        return !globs.empty() &&
               std::none_of(globs.begin(), globs.end(),
                            [&](const std::string& glob) { return matches(glob, entry); });
    });
}

Shard read_shard(std::string_view text) {
    const auto [index, count] = read_pair(text, '/', "I/N, such as 1/4");
    const Shard shard{read_count(index, "the shard"), read_count(count, "the number of shards", 1)};
    if (shard.index < 1 || shard.index > shard.count) {
        throw Error("there is no shard " + quote(text), "count them from 1 to N");
    }
    return shard;
}

void take_shard(Suite& suite, Shard shard) {
    std::vector<SuiteEntry> hand;
    for (std::uint64_t i = shard.index - 1; i < suite.entries.size(); i += shard.count) {
        hand.push_back(std::move(suite.entries[i]));
    }
    suite.entries = std::move(hand);
    if (shard.index > 1) {
        suite.orphans.clear();
    }
}

}  // namespace ticktape
