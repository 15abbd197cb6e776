// Choosing the input of a run from those that have come closest to breaking a rule.
//
// This is hill climbing. For each comparison the few closest runs are kept, and a new input is one
// of those with a small change before its closest moment.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "base/random.hpp"
#include "input/clip.hpp"
#include "verify/expect/rule.hpp"

namespace ticktape {

/// All that one run is given.
struct Trial {
    Clip clip;
    std::uint64_t combination = 0;  ///< Of the values that are varied.
};

class Steering {
public:
    struct Parent {
        std::shared_ptr<const Trial> trial;
        double margin = 0;
        std::uint64_t tick = 0;
    };

    /// Call it in the order of the runs.
    void add(const std::shared_ptr<const Trial>& trial, std::span<const Closeness> closeness);

    /// Null while no margin has been seen to depend on the input.
    [[nodiscard]] const Parent* choose(Random& random) const;

    /// For each margin that has.
    [[nodiscard]] std::vector<Closeness> closest() const;

private:
    struct Target {
        std::vector<Parent> parents;  ///< The closest first.
        bool varies = false;
    };

    std::map<std::string, Target> targets_;  ///< By their text.
};

}  // namespace ticktape
