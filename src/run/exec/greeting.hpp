// The file `hello`, by which a program says that it can take many runs.
#pragma once

#include <optional>
#include <vector>

#include "base/io/input_file.hpp"
#include "base/line_pattern.hpp"

namespace ticktape {

struct Greeting {
    bool can_roll_back = false;        ///< Whether it obeys the input's column `sync`.
    std::optional<double> rate;        ///< Ticks a second in live play.
    std::vector<LinePattern> fail_on;  ///< How its engine logs an error.
};

/// Throws Error.
Greeting read_greeting(InputFile file);

}  // namespace ticktape
