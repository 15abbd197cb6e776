// Numbers and vectors in the forms that locales and engines print.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "base/text.hpp"

namespace ticktape {

inline constexpr std::string_view minus_sign = "\xe2\x88\x92";  ///< U+2212.

/// Whether a cell that is not empty may need one of the functions below. Nearly none does.
inline bool may_have_odd_form(std::string_view cell, bool has_decimal_commas) {
    // One test for a digit or a sign, since signs come at random.
    if (cell.front() < '+' || cell.front() > '9') {
        return true;
    }
    return has_decimal_commas &&
           std::ranges::any_of(cell, [](char c) { return c == ',' || c == minus_sign.front(); });
}

/// A number with a point for its decimal comma, and a hyphen for the minus sign U+2212. Any other
/// cell stays as it is. The result may refer to `scratch`.
std::string_view in_plain_form(std::string_view cell, bool has_decimal_commas,
                               std::string& scratch);

struct VectorPart {
    std::string name;  ///< `x` to `w`, an index in square brackets or a long vector, or its label.
    std::string number;  ///< In plain form.
};

/// False unless the cell is several numbers in brackets, perhaps after a type, or with labels as in
/// `X=1 Y=2`.
bool split_vector(std::string_view cell, std::vector<VectorPart>& parts);

/// The vector that a column could be a part of: `pos` for `pos.x`. Empty if there is none.
std::string_view vector_of_part(std::string_view column);

}  // namespace ticktape
