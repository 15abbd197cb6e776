// What `fuzz` and `reach` do: choosing what to press and what to expect, searching, and shrinking.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tools/search/fuzz.hpp"
#include "tools/search/small_replay.hpp"

namespace ticktape {

struct FuzzRequest {
    std::uint64_t seed = 1;
    std::optional<std::uint64_t> runs;  ///< By default 1000, or as many as `seconds` allow.
    std::optional<double> seconds;
    std::uint32_t threads = 1;
    std::vector<std::string> controls;  ///< Spelled as in a `Control`. Default: the model's.
    Location controls_place{"--controls"};
    std::span<const std::string> varied;  ///< The values of `--vary`.
    bool is_blind = false;                ///< Whether not to steer by the rules.
    std::vector<Expression> places;       ///< What tells places apart, if not the usual.
    TraceSpace space;
    bool keeps_going = false;  ///< Whether to go on after a failure.

    /// Told what is expected, if the scenario itself expects nothing. `start` is the first such
    /// replay of a folder, or empty.
    std::function<void(std::string_view expected, const std::string& start)> on_default_criteria;
    /// Told which run has failed, before it is shrunk. `start` is a folder's replay, or empty.
    std::function<void(std::uint64_t run, const std::string& start)> on_finding;
};

/// A failure at one site, or the route to the goal.
struct ListedFinding : PlacedFinding {
    std::shared_ptr<Scenario> scenario{};
    std::string start{};    ///< A folder's replay, or empty.
    std::string replay{};   ///< As TOML.
    std::size_t level = 0;  ///< An index among the report's levels.

    /// Such as "at 12.5, 0, -3 and in 40 cells nearby". Empty if its position is not known.
    [[nodiscard]] std::string site_text(std::size_t parts) const;
};

/// The places that were seen in one scene, or without any.
struct SeenLevel {
    std::shared_ptr<Scenario> scenario;
    PlaceRules rules;
    std::vector<SeenPlace> places{};

    /// How many cells that are `times` as wide as a place's have been seen, from above.
    [[nodiscard]] std::uint64_t cells_from_above(double times) const;
};

struct FuzzReport {
    std::uint64_t seed = 0;
    std::uint64_t ticks = 0;   ///< No run was longer.
    std::uint64_t starts = 0;  ///< How many replays of a folder were started from.
    /// The controls that were played. With none, the recording was only varied.
    std::vector<std::string> controls;
    std::uint64_t runs = 0;             ///< How many were made, with the one that failed.
    std::optional<SmallReplay> replay;  ///< Only if a run failed.
    std::vector<Closeness> closest;     ///< If no run failed: one for each margin that input moves.

    std::vector<SeenLevel> levels;
    std::uint64_t places = 0;
    std::string told_apart_by;      ///< What makes a place, in words. Empty if nothing does.
    std::uint64_t late_places = 0;  ///< How many were first seen in the last tenth of a search.
    bool is_full = false;           ///< Whether there was no memory for more.
    std::vector<ListedFinding> findings;  ///< The first is that of `replay`.
    std::uint64_t unlisted = 0;           ///< The sites that there was no room for.
    std::optional<Failure> cut;           ///< With a goal: the first failure that ended a run.
};

/// Searches for a failing input, and shrinks it to a replay. If the request's file is a folder, its
/// replays share the budget, and each is searched with its own parameters. Throws Error.
FuzzReport fuzz_scenario(const SearchRequest& search, const FuzzRequest& request);

}  // namespace ticktape
