// Time in ticks, without rounding.
#pragma once

#include <cstdint>

namespace ticktape {

struct Fraction {
    std::uint64_t numerator = 0;
    std::uint64_t denominator = 1;

    [[nodiscard]] double value() const {
        return static_cast<double>(numerator) / static_cast<double>(denominator);
    }
};

/// The simple fraction that a rate was written as: 60000/1001, or 2997/50 for 59.94.
Fraction as_fraction(double rate);

/// A moment, as whole ticks and a part of one.
class TickClock {
public:
    explicit TickClock(double rate) : rate_(as_fraction(rate)) {}

    /// Throws Error past 2^62 ticks.
    void advance(Fraction seconds);

    /// The tick in which this moment lies, from 1.
    [[nodiscard]] std::uint64_t tick() const { return whole_ + 1; }

    /// The ticks that it takes to cover all before this moment.
    [[nodiscard]] std::uint64_t ticks_begun() const {
        return whole_ + (part_.numerator > 0 ? 1 : 0);
    }

private:
    Fraction rate_;
    std::uint64_t whole_ = 0;
    Fraction part_;
};

}  // namespace ticktape
