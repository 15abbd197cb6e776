// When two cells of a trace count as the same.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "table/reading.hpp"

namespace ticktape {

/// How far apart two numbers may be. Meeting any one of the limits is enough. With none, they must
/// be the same.
struct Tolerance {
    double absolute = 0;
    double relative = 0;  ///< To the larger magnitude.
    std::uint64_t ulps = 0;

    [[nodiscard]] bool exact() const { return absolute == 0 && relative == 0 && ulps == 0; }
};

/// What a column's reals are taken to be.
enum class Precision : std::uint8_t {
    inferred,           ///< Whichever their digits fit.
    inferred_binary64,  ///< Inferred, and other cells of the column have ruled out binary32.
    binary32,           ///< The user says so, and any digits round to a binary32.
    binary64,           ///< The user says so, and any digits round to a binary64.
};

enum class Likeness : std::uint8_t { same, close, different };

struct Judgement {
    Likeness likeness = Likeness::different;  ///< `close` is within the tolerance.
    bool if_binary32 = false;  ///< Whether the cells would differ in a column of binary64.
};

/// Numbers are the same if they are the same decimal, or faithful spellings of the same binary32 or
/// binary64. So `0.1` is `0.100000001` but not `0.100000002`, and 0 is not -0. Two integers or two
/// digests are never rounded. All NaNs are the same. A tolerance applies to finite numbers only.
Judgement judge(const Reading& a, const Reading& b, Precision precision = Precision::inferred,
                const Tolerance& tolerance = {}, ColumnKind kind = ColumnKind::number);

/// Whether two reals are so far apart that no binary32 is both. Most that differ are, and this is
/// much quicker than `judge`.
inline bool are_plainly_apart(const Reading& a, const Reading& b) {
    constexpr double two_roundings = 0x1p-22;
    constexpr double least_normal = 0x1p-126;
    const double size = std::max({std::abs(a.value), std::abs(b.value), least_normal});
    const bool has_point = a.last_place < 0 || b.last_place < 0;  // So it is no digest.
    return a.finite() && b.finite() && has_point &&
           std::abs(a.value - b.value) > size * two_roundings;
}

/// Whether the two cells are of one length, and one is a digest.
bool are_digests(const Reading& a, const Reading& b, ColumnKind kind);

/// Registers and addresses such as `0E10` and `0E11` read as numbers, and as the same one. No
/// program prints a real with a leading zero, or with as many digits as its integer has.
bool are_hexadecimal_words(const Reading& a, const Reading& b);

/// |a - b|, exactly for integers. Infinite unless both are finite numbers.
double distance(const Reading& a, const Reading& b);

/// Steps from one real to the other. -0 is one below 0.
std::uint64_t ulps_between(float a, float b);
std::uint64_t ulps_between(double a, double b);

}  // namespace ticktape
