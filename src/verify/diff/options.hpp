// What to compare, and how closely.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "table/table_options.hpp"

namespace ticktape {

/// Something of each trace, the first one's first.
template <class T>
using Both = std::array<T, 2>;

struct ColumnTolerance {
    std::string columns;  ///< A name or a glob.
    Tolerance tolerance;
    Location where;
};

/// A finite number that is not negative. Throws Error.
double read_margin(std::string_view text);

/// `GLOB=1e-4`, `GLOB=2ulp`, `GLOB=1e-6rel`, or several of those limits with commas. Throws Error.
ColumnTolerance read_column_tolerance(std::string_view assignment, const Location& where);

/// A relative limit of 1 or more lets nearly any two numbers pass. It is probably a percentage.
void doubt_if_boundless(const Tolerance& tolerance, const Location& where, const Warn& warn);

/// Angles that are whole turns apart are the same.
struct Wrap {
    std::string columns;  ///< A name or a glob.
    double turn = 0;
    double slack = 0;  ///< By how much the turn may be off, since it was written with few digits.
    Location where{};

    /// Whether two finite numbers are nearer for taking turns off. A huge one is no angle.
    [[nodiscard]] bool applies(const Reading& a, const Reading& b) const;

    /// The whole turns by which two finite numbers are apart, to the nearest.
    [[nodiscard]] double turns_between(const Reading& a, const Reading& b) const;

    /// The distance of two finite numbers without their whole turns.
    [[nodiscard]] double rest_between(const Reading& a, const Reading& b) const;

    /// Judges two numbers that the wrap applies to. Taking turns off an angle rounds it, so the
    /// rest may be as large as that rounding.
    [[nodiscard]] Likeness judge(const Reading& a, const Reading& b, Precision precision,
                                 const Tolerance& tolerance) const;
};

/// `GLOB=360`, or `GLOB=2pi`. Throws Error.
Wrap read_wrap(std::string_view assignment, const Location& where);

/// Columns in which different numbers can mean one rotation.
struct Rotations {
    std::vector<Wrap> wraps;               ///< The last that matches counts.
    std::vector<SourcedText> quaternions;  ///< Names or globs of columns in which q is -q.
};

using Quadruple = std::array<std::size_t, 4>;

/// The indexes of each four names that differ only in their last character. Empty names are none.
std::vector<Quadruple> find_quadruples(std::span<const std::string_view> names);

struct DiffOptions {
    // With braces here, gcc 12 destroys this twice if a later member's initialiser throws.
    TableOptions table = TableOptions();   ///< For both traces.
    Both<std::optional<Moment>> shifts{};  ///< By how much each one's keys are late.
    bool overlap = false;                  ///< Whether only the span of keys that both have counts.
    bool may_be_apart = false;             ///< Whether that span may be empty.
    std::optional<MomentSpan> span{};      ///< The keys that count. Nothing later is read.
    std::vector<std::string> columns{};    ///< Names or globs; with none, all are compared.
    std::vector<std::string> ignored{};    ///< Names or globs of columns that are not compared.
    std::vector<std::string> optional{};   ///< Names or globs of columns that one trace may lack.
    bool stop_at_first = false;            ///< Whether to end at the first tick that differs.
    bool keys_suffice = false;    ///< Whether traces that have no other column can be equal.
    bool may_use_thread = false;  ///< Whether other threads may read the traces. Not for tables.
    Precision precision = Precision::inferred;
    Tolerance tolerance{};

    /// The last that matches replaces `tolerance`. One that names the key in full is for the key.
    std::vector<ColumnTolerance> column_tolerances{};

    Rotations rotations{};
    bool ignores_tick = false;  ///< Whether to leave out the column `tick`, if there is one.
    Doubts allowed{};

    /// Whether `given` is the tolerance of the key.
    [[nodiscard]] bool is_for_key(const ColumnTolerance& given) const {
        return table.is_key(given.columns);
    }

    /// How one of the two traces is read.
    [[nodiscard]] TableOptions table_of(std::size_t side) const {
        TableOptions own = table;
        own.shift = shifts[side];
        for (const ColumnTolerance& given : column_tolerances) {
            if (is_for_key(given)) {
                own.key_tolerance = given.tolerance;
            }
        }
        return own;
    }
};

}  // namespace ticktape
