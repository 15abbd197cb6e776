#include "verify/diff/step_pairs.hpp"

#include <algorithm>
#include <map>
#include <span>
#include <string_view>

namespace ticktape {
namespace {

using Steps = std::span<const TickRows::Step>;

/// How many steps of each trace come before the two are in step again. If they are not soon, each
/// gives up one.
Both<std::size_t> steps_to_agreement(const Both<TickRows>& ticks, const Both<Steps>& steps) {
    constexpr std::size_t furthest = 32;
    const auto& [a, b] = steps;
    for (std::size_t both = 0; both <= furthest && !a.empty() && !b.empty(); ++both) {
        for (std::size_t first = 0; first <= both && first < a.size(); ++first) {
            const std::size_t second = both - first;
            if (second < b.size() &&
                ticks[0].phase(a[first].first) == ticks[1].phase(b[second].first)) {
                return {first, second};
            }
        }
    }
    return {a.empty() ? 0U : 1U, b.empty() ? 0U : 1U};
}

/// A phase that both take equally often has only moved.
void find_moved_steps(const Both<TickRows>& ticks, std::vector<StepPair>& pairs) {
    const auto side_of = [](const StepPair& pair) { return pair.rows[0].end > 0 ? 0U : 1U; };
    const auto phase_of = [&](const StepPair& pair) {
        return ticks[side_of(pair)].phase(pair.rows[side_of(pair)].first);
    };
    std::map<std::string_view, std::int64_t> surplus;
    for (const StepPair& pair : pairs) {
        if (pair.absence != Absence::of_row) {
            surplus[phase_of(pair)] += side_of(pair) == 0 ? 1 : -1;
        }
    }
    for (StepPair& pair : pairs) {
        if (pair.absence != Absence::of_row && surplus[phase_of(pair)] == 0) {
            pair.absence = Absence::out_of_turn;
        }
    }
}

}  // namespace

void pair_steps(const Both<TickRows>& ticks, std::vector<StepPair>& pairs) {
    pairs.clear();
    Both<Steps> steps = {ticks[0].steps(), ticks[1].steps()};
    StepPair nameless;
    bool starts_nameless = false;
    for (std::size_t side = 0; side < 2; ++side) {
        Steps& own = steps[side];
        if (ticks[side].phase(own.front().first).empty()) {
            starts_nameless = true;
            nameless.rows[side] = own.front();
            own = own.subspan(1);
        } else if (ticks[side].phase(own.back().first).empty()) {
            nameless.rows[side] = own.back();
            own = own.first(own.size() - 1);
        }
    }
    if (starts_nameless) {
        pairs.push_back(nameless);
    }
    const bool has_phases = !steps[0].empty() || !steps[1].empty();
    while (!steps[0].empty() || !steps[1].empty()) {
        const Both<std::size_t> lone = steps_to_agreement(ticks, steps);
        if (lone[0] + lone[1] == 0) {
            pairs.push_back({{steps[0].front(), steps[1].front()}});
            steps = {steps[0].subspan(1), steps[1].subspan(1)};
        }
        for (std::size_t side = 0; side < 2; ++side) {
            for (const TickRows::Step& step : steps[side].first(lone[side])) {
                pairs.push_back({.absence = Absence::of_step});
                pairs.back().rows[side] = step;
            }
            steps[side] = steps[side].subspan(lone[side]);
        }
    }
    if (!starts_nameless) {
        pairs.push_back(nameless);
    }
    if (has_phases) {
        find_moved_steps(ticks, pairs);
    }
}

}  // namespace ticktape
