// Playing one trial of a search.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "tools/search/sites.hpp"
#include "tools/search/trials.hpp"

namespace ticktape {

/// What a trial came to.
struct TrialOutcome {
    std::shared_ptr<Leg> leg;
    std::size_t input_bytes = 0;  ///< The memory that the leg's input holds.
    bool was_resumed = false;     ///< Whether it went on from a saved state.
    double further_cost = 0;      ///< In runs, besides the trial's own.
    Examination found{};
    std::vector<Visit> visits{};  ///< Up to the failure, if there is one.
    std::vector<Warning> warnings{};
    std::set<std::string> played{};  ///< The controls.

    /// Only for a trial that has failed.
    [[nodiscard]] Mishap mishap(const PlaceRules& rules) const;
};

/// Many threads may use it at once. The functions throw Error.
class TrialPlayer {
public:
    /// The arguments must outlive the player.
    TrialPlayer(const Variations& variations, const TrialMaker& maker, const PlaceRules& rules)
        : variations_(variations), maker_(maker), rules_(rules) {}

    /// Plays `own` after the trial's origin.
    [[nodiscard]] TrialOutcome play(const Trial& trial, Clip own, const Tracking& tracking) const;

    /// Plays the trials, and notes their places. With `resumes`, it uses and makes saved states.
    /// `take` gets the outcomes in order, and returns whether it wants more.
    void attempt_all(std::span<const Trial> trials, bool resumes, std::uint32_t threads,
                     const std::function<bool(const Trial&, const TrialOutcome&)>& take) const;

    /// Plays a mishap's route from tick 0. Nothing unless it fails in the same way.
    [[nodiscard]] std::optional<TrialOutcome> replay(const Mishap& mishap) const;

    /// The input from tick 0 up to `spot`.
    [[nodiscard]] Clip route_to(const Spot& spot) const;

private:
    [[nodiscard]] Examination examine(std::uint64_t combination, const Clip& clip, const Warn& warn,
                                      const Tracking& tracking) const;
    [[nodiscard]] TrialOutcome attempt(const Trial& trial, bool resumes) const;
    [[nodiscard]] TrialOutcome track(const Trial& trial, Clip own, bool resumes) const;

    const Variations& variations_;
    const TrialMaker& maker_;
    const PlaceRules& rules_;
};

}  // namespace ticktape
