// The file `hello`, by which a program says that it can take many runs.
#pragma once

#include <optional>
#include <vector>

#include "base/io/input_file.hpp"
#include "base/line_pattern.hpp"

namespace ticktape {

struct Greeting {
    bool can_roll_back = false;        ///< Whether the program obeys the column `sync`.
    std::optional<double> rate;        ///< Ticks a second in live play.
    std::vector<LinePattern> fail_on;  ///< How the program's engine logs an error.
};

/// Reads the file `hello`. Throws Error.
Greeting read_greeting(InputFile file);

}  // namespace ticktape
