// Wall time. It may choose how something is computed or end a wait, but never change a result.
#pragma once

#include <chrono>

namespace ticktape {

class Stopwatch {
public:
    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace ticktape
