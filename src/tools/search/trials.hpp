// The input of a search's next run: made up afresh, going on from a place, or steered toward a
// rule.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>

#include "run/criteria/failure_finder.hpp"
#include "run/scenario/variations.hpp"
#include "tools/search/archive.hpp"
#include "tools/search/input_generator.hpp"

namespace ticktape {

/// What the runs of one scenario start from.
struct FuzzedScenario {
    const Scenario& scenario;
    FailureFinder finder;
    Clip recorded;                  ///< The scenario's recording, or a clip without takes.
    std::uint64_t kept = 0;         ///< Every run starts with so many ticks of the recording.
    std::uint64_t ticks = 0;        ///< The length of a run that is made up.
    std::uint64_t near_ticks = 0;   ///< How long a run near the recording may be.
    std::uint64_t route_ticks = 0;  ///< How long a route may be.
    TickLengths lengths;
};

enum class TrialKind : std::uint8_t { fresh, exploring, steered };

/// All that one run is given.
struct Trial {
    TrialKind kind = TrialKind::fresh;
    Spot origin{};
    std::uint64_t combination = 0;  ///< Which combination of the `--vary` values it has.
    std::uint64_t style = 0;
    double cost = 1;  ///< In runs of the budget.

    /// Makes the input after the origin. Any thread may call it, and it always gives the same.
    std::function<Clip()> make_input{};
};

/// Trial n depends on the seed, on n, and on what the archive has at that time.
class TrialMaker {
public:
    /// The arguments must outlive the maker and its trials. `scenarios` are those of `variations`.
    TrialMaker(const Variations& variations, const std::deque<FuzzedScenario>& scenarios,
               const InputGenerator& generator, std::uint64_t seed, std::uint64_t runs,
               bool may_steer);

    /// `resumes` says whether runs go on from saved states, and so can be short.
    Trial next(Archive& archive, bool resumes);

    /// A trial that goes on from `spot`.
    Trial going_on(const Spot& spot, bool resumes);

    /// Says that a trial has found so many new things. Its kind and its style get more of the
    /// budget for that.
    void reward(const Trial& trial, std::size_t finds);

    [[nodiscard]] const FuzzedScenario& scenario_of(std::uint64_t combination) const {
        return scenarios_[variations_.scenario_of(combination)];
    }

private:
    [[nodiscard]] TrialKind next_kind(const Archive& archive) const;
    [[nodiscard]] Spot start_of(std::uint64_t combination) const;
    [[nodiscard]] double cost_of(const Spot& origin, std::uint64_t ticks, bool resumes) const;
    std::uint64_t style_after(const Leg& leg);
    Trial fresh();
    [[nodiscard]] Clip fresh_input(std::uint64_t run, const FuzzedScenario& scenario,
                                   Random random) const;
    Trial steered(const Spot& closest, bool resumes);

    const Variations& variations_;
    const std::deque<FuzzedScenario>& scenarios_;
    const InputGenerator& generator_;
    std::uint64_t seed_;
    std::uint64_t near_runs_;
    bool may_steer_;
    Random random_;
    std::deque<std::uint64_t> good_styles_;  ///< The style of each of the latest finds.
    std::uint64_t fresh_runs_ = 0;
    std::array<double, 3> spent_{};  ///< For each kind, less its rewards.
};

}  // namespace ticktape
