// Numbers and vectors in the forms that locales and engines print.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "base/io/csv.hpp"
#include "base/text.hpp"

namespace ticktape {

inline constexpr std::string_view minus_sign = "\xe2\x88\x92";  ///< U+2212.

/// How a file writes its numbers.
struct NumberStyle {
    bool has_decimal_commas = false;

    /// What the rest of the file shows to be between the thousands of `1,200` or `1.200`; or else
    /// 0.
    char grouping = 0;

    /// Whether nothing shows what `1,200` is, so that it stays a word.
    bool is_unsure = false;

    /// Tells from the first rows. This only peeks. Throws Error.
    static NumberStyle of(CsvReader& csv);

    /// Whether a cell that is not empty may be a vector, or not in plain form. Nearly none is.
    [[nodiscard]] bool may_be_odd(std::string_view cell) const {
        // One test for a digit or a sign, since signs come at random.
        if (cell.front() < '+' || cell.front() > '9') {
            return true;
        }
        return has_decimal_commas && std::ranges::any_of(cell, [this](char c) {
                   return c == ',' || c == minus_sign.front() || c == grouping;
               });
    }

    /// A number with a point for its decimal comma, nothing between its thousands, and a hyphen for
    /// the minus sign U+2212. Any other cell stays as it is. The result may refer to `scratch`.
    std::string_view in_plain_form(std::string_view cell, std::string& scratch) const;
};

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
