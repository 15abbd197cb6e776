// The doubts of many runs of one scenario.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/warning.hpp"

namespace ticktape {

/// One run of many may well never come to read a parameter, or to print a word. Such a doubt stands
/// only if every run raises it, or for a control every run that plays it.
class LastingDoubts {
public:
    explicit LastingDoubts(Warn warn) : warn_(std::move(warn)) {}

    /// Takes the warnings of the next run. `played` are its controls, or null if all runs have the
    /// same input.
    void add(std::span<const Warning> warnings, const std::set<std::string>* played);

    /// Raises the doubts that stand.
    void report() const;

private:
    Warn warn_;
    std::uint64_t runs_ = 0;
    std::vector<Warning> lasting_;
    std::set<std::string> played_;  ///< The controls of all runs so far.
    Doubts raised_;
};

}  // namespace ticktape
