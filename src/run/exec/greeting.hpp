// The file `hello`, by which a program says that it can take many runs, and what else it offers.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/io/input_file.hpp"
#include "base/line_pattern.hpp"
#include "input/channel.hpp"

namespace ticktape {

/// The values that a game takes for an axis, the pointer or the wheel. 0 is always taken.
struct ControlRange {
    float least = 0;
    float most = 0;
};

struct ListedControl {
    Channel channel;
    std::optional<ControlRange> range{};
};

struct Greeting {
    bool can_roll_back = false;           ///< Whether the program obeys the column `sync`.
    bool takes_parameters = false;        ///< Whether it reads each run's own from a file.
    std::optional<double> rate;           ///< Ticks a second in live play.
    std::vector<LinePattern> fail_on;     ///< How the program's engine logs an error.
    std::vector<ListedControl> controls;  ///< What `fuzz` should play.

    [[nodiscard]] bool lists(const Channel& channel) const;

    /// The remedy for a control that the game has not read.
    [[nodiscard]] std::string advice_on(const Channel& channel) const;
};

/// Throws Error.
Greeting read_greeting(InputFile file);

}  // namespace ticktape
