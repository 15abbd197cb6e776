// The process's environment variables.
#pragma once

#include <cstdlib>
#include <string>

namespace ticktape {

/// The value of an environment variable; empty if it is not set.
inline std::string environment_variable(const char* name) {
    // NOLINTNEXTLINE(concurrency-mt-unsafe): nothing here changes the environment.
    const char* const value = std::getenv(name);
    return value != nullptr ? value : "";
}

}  // namespace ticktape
