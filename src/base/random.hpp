// Seeded randomness of fixed definition. The distributions in <random> differ between libraries.
#pragma once

#include <cstdint>

namespace ticktape {

/// SplitMix64's output function: a bijection in which every bit affects every other.
constexpr std::uint64_t scramble(std::uint64_t z) {
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

/// The SplitMix64 generator of Steele, Lea and Flood.
class Random {
public:
    explicit constexpr Random(std::uint64_t seed) : state_(seed) {}

    constexpr std::uint64_t next() { return scramble(state_ += 0x9e3779b97f4a7c15); }

    /// An integer from `low` to `high`, both included.
    constexpr std::int64_t between(std::int64_t low, std::int64_t high) {
        return low + static_cast<std::int64_t>(next() % static_cast<std::uint64_t>(high - low + 1));
    }

    constexpr bool one_in(std::uint64_t n) { return next() % n == 0; }

    /// A real from `low` up to `high`.
    constexpr float real(float low, float high) {
        return low + (high - low) * (static_cast<float>(next() >> 40) * 0x1p-24F);
    }

private:
    std::uint64_t state_;
};

}  // namespace ticktape
