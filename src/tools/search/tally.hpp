// What all the runs of a search together have put to the test.
#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "run/criteria/lasting_doubts.hpp"
#include "run/scenario/variations.hpp"

namespace ticktape {

/// The names of the controls that `clip` uses.
std::set<std::string> controls_in(const Clip& clip);

class Tally {
public:
    /// `variations` must outlive the tally.
    Tally(const Variations& variations, const Warn& warn);

    /// Takes in the next run. `untested` are the expectations that it gave nothing to judge.
    void add(std::uint64_t combination, const std::vector<Violation>& untested,
             std::span<const Warning> warnings, const std::set<std::string>& played);

    /// The expectations that no run gave anything to judge.
    [[nodiscard]] std::vector<Violation> untested() const {
        return untested_.value_or(std::vector<Violation>());
    }

    /// Raises the doubts that stand, also for the first value of each `--vary` that was not tried.
    void raise_doubts() const;

private:
    /// Nothing without a run.
    using Untested = std::optional<std::vector<Violation>>;

    static void add_run(Untested& so_far, const std::vector<Violation>& untested);

    const Variations& variations_;
    Warn warn_;
    LastingDoubts doubts_;
    Untested untested_;
    std::vector<std::vector<Untested>> untested_by_value_;  ///< For each name of `--vary`.
};

}  // namespace ticktape
