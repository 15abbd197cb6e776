// The numbers of expressions and expectations, and what each operation makes of them.
//
// Reals are computed in binary64, and integers of up to 64 bits are exact. Where a result has to
// round such an integer, as in `seed / 3`, it carries a bound on its error. A comparison that is
// closer than that bound is unknown, so that rounding never decides a verdict about integers.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include <ticktape/error.hpp>
#include <ticktape/table/column.hpp>

namespace ticktape {

/// Below this magnitude, every integer is a binary64.
inline constexpr double first_wide_integer = 0x1p53;

/// A truth is a number too: 1, 0 or NaN.
struct Number {
    enum class Form : std::uint8_t {
        exact,     ///< An integer wherever it is whole, as a printed number or a count is.
        binary32,  ///< A model's `float`, untouched by arithmetic.
        binary64,
    };

    double nearest = 0;  ///< The number itself, unless it `is_wide`.
    Form form = Form::exact;
    std::uint64_t magnitude = 0;  ///< Only for an integer from `first_wide_integer` up; else 0.
    double error = 0;             ///< The most by which rounded integers may have moved `nearest`.

    /// Whether `nearest` does not say all about the number.
    [[nodiscard]] bool is_wide() const { return magnitude != 0 || error != 0; }

    /// Whether it comes from a comparison that rounded integers have left open. `nearest` is NaN.
    [[nodiscard]] bool is_unknown() const;
};

enum class Operation : std::uint8_t {
    add,
    subtract,
    multiply,
    divide,
    least,
    greatest,
    less,
    less_or_equal,
    equal,
    both,    ///< `and` of two truths.
    either,  ///< `or` of two truths.

    // The rest have one operand.
    opposite,  ///< `not` of a truth.
    negate,
    magnitude,
    root,
    truth,  ///< Whether a number is other than 0.

    // Only a `Calculation` knows these two.
    previous,  ///< The value in the tick before.
    missing,   ///< Whether a cell has no value.
};

/// An operation of one operand takes it as both `a` and `b`. NaN in either gives NaN.
Number calculate(Operation operation, const Number& a, const Number& b);

/// The form of what `calculate` gives for operands of the forms `a` and `b`.
constexpr Number::Form form_of(Operation operation, Number::Form a, Number::Form b) {
    const bool is_a_exact = a == Number::Form::exact;
    const bool is_b_exact = b == Number::Form::exact;
    bool is_exact = true;
    switch (operation) {
        case Operation::previous: return a;
        case Operation::add:
        case Operation::subtract:
        case Operation::multiply:
        case Operation::negate:
        case Operation::magnitude: is_exact = is_a_exact && is_b_exact; break;
        case Operation::least:
        case Operation::greatest: is_exact = is_a_exact || is_b_exact; break;
        case Operation::divide:
        case Operation::root: is_exact = false; break;
        default: break;
    }
    return is_exact ? Number::Form::exact : Number::Form::binary64;
}

/// A model's cell as a number; NaN if it is none.
Number number_of(const Value& value);

/// A printed cell as a number, taken as it is written. `true` and `false` are 1 and 0. Nothing for
/// a word or a digest, though a digest such as `0e123456` looks like a number.
std::optional<Number> parse_printed(std::string_view text, ColumnKind kind);

/// A finite number that a user has written, also as `0x1f` or `1_000`. Throws an Error that names
/// `what` was being read.
Number read_number(std::string_view text, std::string_view what);

/// The Error for `what`, whose value `is_unknown`.
Error unknown_result(const Location& where, std::string_view what);

/// The number as a cell of a trace. It is a real, unless that would round an integer.
Value cell_of(const Number& number);

/// The number for a message. An integer has all its digits.
std::string describe(const Number& number);

}  // namespace ticktape
