#include "tools/search/finding.hpp"

#include <cstdint>
#include <string>

#include <fmt/format.h>

#include "run/exec/program_pool.hpp"

namespace ticktape {
namespace {

/// Further runs, to see whether an outcome is always the same.
constexpr std::int32_t repeats = 4;

using Outcome = std::optional<Failure>;

bool are_alike(const Outcome& a, const Outcome& b) {
    return a && b ? a->is_like(*b) && a->tick == b->tick : !a && !b;
}

std::string how_it_fails(const Outcome& outcome) {
    return outcome ? fmt::format("with \"{}\"", outcome->summary) : "not at all";
}

/// The Error for a clip that has had two outcomes. If fresh processes agree, it is about a leak.
Error unrepeatable(const Clip& clip, const Outcome& one, const Outcome& other,
                   const FailureFinder& finder, const Location& where) {
    if (finder.has_reused_process()) {
        const FailureFinder fresh_finder = finder.afresh();
        const Outcome fresh = fresh_finder.examine(clip).failure;
        if (are_alike(fresh, fresh_finder.examine(clip).failure)) {
            return state_leaks(
                where, fmt::format("after other runs an input fails {}, and in a fresh process {}",
                                   how_it_fails(are_alike(fresh, one) ? other : one),
                                   how_it_fails(fresh)));
        }
    }
    return {where,
            fmt::format("the input fails only sometimes: once {}, and once {}", how_it_fails(one),
                        how_it_fails(other)),
            "make the simulation deterministic first; `synctest` finds state that a model hides"};
}

}  // namespace

void require_repeatable(const Finding& finding, const FailureFinder& finder,
                        const Location& where) {
    const FailureFinder fresh_finder = finder.afresh();
    for (std::int32_t run = 0; run < (finding.failure.is_time_out() ? 1 : repeats); ++run) {
        const Outcome again = (run == 0 ? fresh_finder : finder).examine(finding.clip).failure;
        if (!are_alike(again, finding.failure)) {
            throw unrepeatable(finding.clip, finding.failure, again, finder, where);
        }
    }
}

std::optional<Failure> failure_of_clip(const Clip& clip, const FailureFinder& finder,
                                       const Location& where, const Warn& warn) {
    Examination first = finder.examine(clip, warn);
    Outcome failure = std::move(first.failure);
    for (const Violation& untested : first.untested) {
        if (!failure && untested.error) {
            throw Error(*untested.error);
        }
    }
    for (std::int32_t run = 0; run < repeats && !failure; ++run) {
        if (const Outcome late = finder.examine(clip).failure) {
            throw unrepeatable(clip, late, std::nullopt, finder, where);
        }
    }
    return failure;
}

}  // namespace ticktape
