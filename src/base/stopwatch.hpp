// Wall time. It may choose how something is computed or end a wait, but never change a result.
#pragma once

#include <algorithm>
#include <chrono>
#include <thread>

namespace ticktape {

class Stopwatch {
public:
    [[nodiscard]] double seconds() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Games often take their seed from the clock's seconds, and two runs within one second then agree.
/// Make one of these as the first run starts.
class OtherSecond {
public:
    void note_end_of_run() {
        constexpr std::chrono::seconds second(1);
        constexpr std::chrono::milliseconds lag_of_coarse_clocks(20);
        const Clock::time_point next =
            std::chrono::floor<std::chrono::seconds>(Clock::now()) + second;
        when_ = std::min(when_ + second, next) + lag_of_coarse_clocks;
    }

    /// Waits until a second run would read another second than the first has.
    void await() const {
        std::this_thread::sleep_for(
            std::min<Clock::duration>(when_ - Clock::now(), std::chrono::seconds(2)));
    }

private:
    using Clock = std::chrono::system_clock;

    Clock::time_point when_ = Clock::now();
};

}  // namespace ticktape
