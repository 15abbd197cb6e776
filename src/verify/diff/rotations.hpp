// Columns in which different numbers can mean one rotation.
#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <ticktape/error.hpp>

#include "base/sourced_text.hpp"
#include "table/judge.hpp"

namespace ticktape {

/// Angles that are whole turns apart are the same.
struct Wrap {
    std::string columns;  ///< A name or a glob.
    double turn = 0;
    double doubt = 0;  ///< By how much the turn may be off, since it was written with few digits.
    Location where{};

    /// Whether two finite numbers are nearer for taking turns off. A huge one is no angle.
    [[nodiscard]] bool applies(const Reading& a, const Reading& b) const;

    /// The whole turns by which two finite numbers are apart, to the nearest.
    [[nodiscard]] double turns_between(const Reading& a, const Reading& b) const;

    /// What is left of their distance without those.
    [[nodiscard]] double rest_between(const Reading& a, const Reading& b) const;

    /// For two that it applies to. Taking turns off an angle rounds it, so the rest may
    /// be as large as that rounding.
    [[nodiscard]] Likeness judge(const Reading& a, const Reading& b, Precision precision,
                                 const Tolerance& tolerance) const;
};

/// `GLOB=360`, or `GLOB=2pi`. Throws Error.
Wrap read_wrap(std::string_view assignment, const Location& where);

struct Rotations {
    std::vector<Wrap> wraps;               ///< The last that matches counts.
    std::vector<SourcedText> quaternions;  ///< Names or globs of columns in which q is -q.
};

using Quadruple = std::array<std::size_t, 4>;

/// The indexes of each four names that differ only in their last character. Empty names are none.
std::vector<Quadruple> find_quadruples(std::span<const std::string_view> names);

}  // namespace ticktape
