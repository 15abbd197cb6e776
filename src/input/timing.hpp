// Time and ticks: how the rows of a recording become ticks, and the clocks that count them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <ticktape/input/input.hpp>

#include "base/random.hpp"

namespace ticktape {

/// Ticks a second, where nothing says otherwise.
inline constexpr double usual_rate = 60;

/// What a row of a recording stands for.
enum class Timing : std::uint8_t {
    fixed,     ///< One tick of 1 / rate.
    recorded,  ///< One tick of its own length.
    resample,  ///< A span of time, which is sampled into ticks.
};

/// Reads `fixed`, `recorded` or `resample`. Throws Error.
Timing read_timing(std::string_view text);

/// Reads a share from 0 to below 1, written as `0.2` or `20%`. Throws Error.
double read_jitter(std::string_view text);

/// Seconds that a tick lasts unless it has a length of its own.
inline float step_of(double rate) {
    return 1 / static_cast<float>(rate);
}

/// A random length for a tick, in seconds, which differs from 1 / `rate` by at most `share` of
/// that.
float jittered_step(double rate, double share, Random& random);

/// The seconds that a run has lasted.
class RunClock {
public:
    /// In an uneven run the ticks' lengths are added up. Otherwise the ticks are divided by `rate`.
    RunClock(double rate, bool is_uneven) : rate_(rate), is_uneven_(is_uneven) {}

    void advance(const Input& input, std::uint64_t ticks) {
        if (!is_uneven_) {
            even_ticks_ += ticks;
            return;
        }
        // The ticks are added one by one, so that the sum does not depend on how the input is cut
        // into stretches.
        for (const double dt = input.dt.value_or(step_of(rate_)); ticks > 0; --ticks) {
            uneven_seconds_ += dt;
        }
    }

    [[nodiscard]] double seconds() const {
        return uneven_seconds_ + static_cast<double>(even_ticks_) / rate_;
    }

    /// The seconds of an uneven run. An even run has none, since its ticks and rate give them.
    [[nodiscard]] std::optional<double> uneven_seconds() const {
        return is_uneven_ ? std::optional(seconds()) : std::nullopt;
    }

    /// Goes on from what `uneven_seconds` gave.
    void resume(double seconds) {
        is_uneven_ = true;
        uneven_seconds_ = seconds;
        even_ticks_ = 0;
    }

private:
    double rate_;
    bool is_uneven_;
    double uneven_seconds_ = 0;
    std::uint64_t even_ticks_ = 0;
};

struct Fraction {
    std::uint64_t numerator = 0;
    std::uint64_t denominator = 1;

    [[nodiscard]] double value() const {
        return static_cast<double>(numerator) / static_cast<double>(denominator);
    }
};

/// The simple fraction that a rate was written as: 60000/1001, or 2997/50 for 59.94.
Fraction as_fraction(double rate);

/// A moment without rounding, as whole ticks and a part of one.
class TickClock {
public:
    explicit TickClock(double rate) : rate_(as_fraction(rate)) {}

    /// Moves the moment on. Throws Error past 2^62 ticks.
    void advance(Fraction seconds);

    /// The tick in which this moment lies, from 1.
    [[nodiscard]] std::uint64_t tick() const { return whole_ + 1; }

    /// How many ticks have begun before this moment.
    [[nodiscard]] std::uint64_t ticks_begun() const {
        return whole_ + (part_.numerator > 0 ? 1 : 0);
    }

private:
    Fraction rate_;
    std::uint64_t whole_ = 0;
    Fraction part_;
};

}  // namespace ticktape
