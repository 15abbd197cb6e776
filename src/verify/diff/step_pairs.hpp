// Which step of one trace's tick goes with which of the other's.
#pragma once

#include <cstdint>
#include <vector>

#include "table/files/tick_rows.hpp"
#include "verify/diff/options.hpp"

namespace ticktape {

/// Why a row is in only one trace.
enum class Absence : std::uint8_t {
    of_row,      ///< The other has its step, or the tick has no phases.
    of_step,     ///< The other takes that step less often in this tick.
    out_of_turn  ///< The other takes that step at another place in this tick.
};

struct StepPair {
    Both<TickRows::Step> rows{};  ///< A trace that lacks the step has no rows.
    Absence absence = Absence::of_row;
};

/// Pairs the steps by their phases, in the order in which they were written. After a step that only
/// one trace has, it goes on where the two are soonest in step again.
void pair_steps(const Both<TickRows>& ticks, std::vector<StepPair>& pairs);

}  // namespace ticktape
