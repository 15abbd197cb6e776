#include "verify/diff/pairing.hpp"

#include <algorithm>
#include <map>
#include <string>

#include <fmt/format.h>

#include "base/text.hpp"

namespace ticktape {
namespace {

constexpr std::size_t absent = SIZE_MAX;

/// A column of either trace or of both.
struct Match {
    Both<std::size_t> index{absent, absent};
    std::vector<std::string_view> names;

    [[nodiscard]] bool is_selected_by(std::string_view pattern) const {
        return std::any_of(names.begin(), names.end(),
                           [&](std::string_view name) { return selects(pattern, name); });
    }
};

class Matcher {
public:
    explicit Matcher(const Both<FileTable>& traces)
        : headers_{traces[0].header(), traces[1].header()},
          taken_{std::vector<bool>(headers_[0].size()), std::vector<bool>(headers_[1].size())} {}

    Match join(Both<std::size_t> index) {
        Match match{index, {}};
        for (std::size_t side = 0; side < 2; ++side) {
            if (index[side] != absent) {
                taken_[side][index[side]] = true;
                match.names.emplace_back(headers_[side][index[side]]);
            }
        }
        return match;
    }

    /// Null if the two names are not there to be joined.
    std::optional<Match> join(const Rename& rename) {
        for (const Both<std::size_t> index :
             {Both<std::size_t>{find_free(0, rename.from), find_free(1, rename.to)},
              Both<std::size_t>{find_free(0, rename.to), find_free(1, rename.from)}}) {
            if (index[0] != absent && index[1] != absent) {
                return join(index);
            }
        }
        return std::nullopt;
    }

    void join_the_rest(std::vector<Match>& matches) {
        for (const bool exact : {true, false}) {
            const auto key = [&](const std::string& name) { return exact ? name : to_lower(name); };
            std::map<std::string, std::size_t> free_in_b;
            for_each_free(1, [&](std::size_t j) { free_in_b.emplace(key(headers_[1][j]), j); });
            for_each_free(0, [&](std::size_t i) {
                if (const auto partner = free_in_b.extract(key(headers_[0][i]))) {
                    matches.push_back(join({i, partner.mapped()}));
                }
            });
        }
        for_each_free(0, [&](std::size_t i) { matches.push_back(join({i, absent})); });
        for_each_free(1, [&](std::size_t j) { matches.push_back(join({absent, j})); });
    }

private:
    template <class Visit>
    void for_each_free(std::size_t side, Visit visit) {
        for (std::size_t i = 0; i < taken_[side].size(); ++i) {
            if (!taken_[side][i]) {
                visit(i);
            }
        }
    }

    std::size_t find_free(std::size_t side, std::string_view name) {
        std::size_t found = absent;
        for_each_free(side, [&](std::size_t i) {
            const std::string& own = headers_[side][i];
            if (own == name || (found == absent && equal_ignoring_case(own, name))) {
                found = i;
            }
        });
        return found;
    }

    Both<std::span<const std::string>> headers_;
    Both<std::vector<bool>> taken_;
};

void require_match(std::span<const Match> matches, std::string_view pattern,
                   const Location& where) {
    std::vector<std::string_view> names;
    for (const Match& match : matches) {
        if (match.is_selected_by(pattern)) {
            return;
        }
        names.insert(names.end(), match.names.begin(), match.names.end());
    }
    throw Error(where, "no column matches " + quote(pattern),
                suggest(pattern, names, "check it against the traces' headers"));
}

void apply_filters(std::vector<Match>& matches, std::span<const Match> keys,
                   const DiffOptions& options) {
    std::vector<Match> all(keys.begin(), keys.end());
    all.insert(all.end(), matches.begin(), matches.end());
    for (const std::string& pattern : options.columns) {
        require_match(all, pattern, {"--columns"});
    }
    for (const std::string& pattern : options.ignored) {
        require_match(matches, pattern, {"--ignore"});
    }
    for (const ColumnTolerance& tolerance : options.column_tolerances) {
        require_match(matches, tolerance.columns, tolerance.where);
    }
    const std::size_t removed = std::erase_if(matches, [&](const Match& match) {
        const auto any_selects = [&](const std::vector<std::string>& patterns) {
            return std::any_of(patterns.begin(), patterns.end(), [&](const std::string& pattern) {
                return match.is_selected_by(pattern);
            });
        };
        return (!options.columns.empty() && !any_selects(options.columns)) ||
               any_selects(options.ignored) ||
               (match.names.size() == 1 && any_selects(options.optional));
    });
    if (matches.empty() && removed > 0) {
        throw Error("the filters leave no column to compare",
                    "widen --columns, or narrow --ignore");
    }
}

}  // namespace

KeyNames key_names(const DiffOptions& options) {
    KeyNames keys;
    for (const std::string& key : options.key) {
        std::vector<std::string>& names = keys.emplace_back(1, key);
        for (const auto& [from, to] : options.renames) {
            if (equal_ignoring_case(from, key) || equal_ignoring_case(to, key)) {
                names.push_back(equal_ignoring_case(from, key) ? to : from);
            }
        }
    }
    return keys;
}

Pairing pair_columns(const Both<FileTable>& traces, const DiffOptions& options) {
    Matcher matcher(traces);
    std::vector<Match> keys;
    keys.reserve(options.key.size());
    for (std::size_t i = 0; i < options.key.size(); ++i) {
        keys.push_back(matcher.join({traces[0].key_columns()[i], traces[1].key_columns()[i]}));
    }
    std::vector<Match> matches;
    for (const Rename& rename : options.renames) {
        const auto is_renamed = [&](const Match& key) {
            return key.is_selected_by(rename.from) && key.is_selected_by(rename.to);
        };
        if (const std::optional<Match> match = matcher.join(rename)) {
            matches.push_back(*match);
        } else if (std::none_of(keys.begin(), keys.end(), is_renamed)) {
            throw Error({"--rename"},
                        fmt::format("{} and {} are not a column of each trace", quote(rename.from),
                                    quote(rename.to)),
                        "give the name in the first trace, then that in the second");
        }
    }
    matcher.join_the_rest(matches);
    apply_filters(matches, keys, options);
    std::sort(matches.begin(), matches.end(),
              [](const Match& a, const Match& b) { return a.index < b.index; });

    Pairing pairing;
    for (const Match& match : matches) {
        if (match.names.size() == 1) {
            pairing.unpaired[match.index[0] == absent ? 1 : 0].emplace_back(match.names.front());
            continue;
        }
        // A digest can look like a number, and is near to none. Only its own name gives it a
        // margin.
        const std::string_view name = match.names.front();
        const ColumnKind kind = traces[0].columns()[match.index[0]].kind;
        const bool of_digests = kind == ColumnKind::digest;
        pairing.pairs.push_back(
            {std::string(name), match.index, of_digests ? Tolerance{} : options.tolerance, kind});
        for (const ColumnTolerance& own : options.column_tolerances) {
            if (of_digests ? equal_ignoring_case(own.columns, name)
                           : match.is_selected_by(own.columns)) {
                pairing.pairs.back().tolerance = own.tolerance;
            }
        }
    }
    return pairing;
}

}  // namespace ticktape
