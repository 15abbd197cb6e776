// For work that is done many times, and should not say the same thing each time.
#pragma once

#include "base/error.hpp"

namespace ticktape {

/// Passes each warning on to `warn` the first time that it comes. Many threads may call it at once.
Warn once_each(Warn warn);

}  // namespace ticktape
