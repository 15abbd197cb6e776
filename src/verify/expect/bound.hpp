// The numbers in an expectation, and comparing values with them exactly.

#pragma once

#include <compare>
#include <optional>
#include <string_view>
#include <variant>

#include <ticktape/table/column.hpp>

namespace ticktape {

class Bound {
public:
    /// A number, `true` or `false`, or for a column that can hold cells the name of a state. Throws
    /// Error.
    Bound(std::string_view text, const Column& column);

    /// The same, but nothing in place of an Error.
    static std::optional<Bound> parse(std::string_view text, const Column& column);

    /// A binary32 gets a binary32 bound, so that 2.4 is not above `max = 2.4`.
    [[nodiscard]] Value against(const Value& value) const {
        return narrow_ && std::holds_alternative<float>(value) ? Value(*narrow_) : exact_;
    }

private:
    Value exact_;
    std::optional<float> narrow_;
};

/// Exact also where an integer has no binary64 of its own. NaN is unordered.
std::partial_ordering compare_numbers(const Value& a, const Value& b);

/// Whether |a - b| <= distance. Two integers are subtracted exactly. False for NaN.
bool are_within(const Value& a, const Value& b, double distance);

}  // namespace ticktape
