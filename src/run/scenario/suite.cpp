#include "run/scenario/suite.hpp"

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
    if ((extension != ".toml" && extension != ".replay") || !fs::is_regular_file(path) ||
        path.filename() == project_file_name) {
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

/// Takes the goldens of sets out of `strays`, which no replay is named like. NAME.SET.trace.csv
/// could as well be left over from a replay NAME.SET. So SET counts as a set only if it is being
/// checked, or if it has at least half as many goldens as the usual ones.
void remove_sets(std::set<fs::path>& strays, const std::set<fs::path>& names,
                 std::size_t usual_goldens, std::string_view checked_set) {
    std::map<fs::path, std::vector<fs::path>> sets;
    for (const fs::path& golden : strays) {
        if (const fs::path name = name_of_check(golden);
            names.contains(fs::path(name).replace_extension())) {
            sets[name.extension()].push_back(golden);
        }
    }
    for (const auto& [extension, goldens] : sets) {
        if (2 * goldens.size() >= usual_goldens || extension == "." + std::string(checked_set)) {
            for (const fs::path& golden : goldens) {
                strays.erase(golden);
            }
        }
    }
}

std::vector<fs::path> find_orphans(const std::set<fs::path>& goldens,
                                   const std::set<fs::path>& names, std::string_view golden_set,
                                   const Warn& warn) {
    std::set<fs::path> strays = goldens;
    const std::size_t usual_goldens = std::erase_if(
        strays, [&](const fs::path& golden) { return names.contains(name_of_check(golden)); });
    remove_sets(strays, names, usual_goldens, golden_set);
    std::vector<fs::path> orphans;
    for (const fs::path& golden : goldens) {
        std::string why;
        if (golden.extension() == ".gz" && goldens.contains(fs::path(golden).replace_extension())) {
            why = "its replay uses the golden that is not gzipped; remove one of the two";
        } else if (strays.contains(golden)) {
            why = "no replay uses this golden; rename it as its replay was renamed, or remove it";
            const bool may_be_of_set = names.contains(name_of_check(golden).replace_extension());
            why += may_be_of_set
                       ? "; if it is of a --golden-set, update that, as most of the set is missing"
                       : "";
        } else {
            continue;
        }
        orphans.push_back(golden);
        warn.doubt(Doubt::orphan_golden, {golden.string()}, why);
    }
    return orphans;
}

}  // namespace

std::vector<fs::path> files_under(const fs::path& folder) {
    std::vector<fs::path> above;
    std::vector<fs::path> files;
    list_files(folder, above, files);
    return files;
}

Suite find_suite(std::span<const std::string> paths, std::string_view golden_set,
                 const Warn& warn) {
    std::map<fs::path, bool> replays;
    std::set<fs::path> goldens;
    std::set<fs::path> misnamed;
    for (const std::string& path : paths) {
        if (!fs::exists(path)) {
            throw Error({path}, "there is no such file or folder", "check the path");
        }
        bool found = false;
        if (fs::is_directory(path)) {
            for (const fs::path& file : files_under(path)) {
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
    suite.orphans = find_orphans(goldens, names, golden_set, warn);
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
