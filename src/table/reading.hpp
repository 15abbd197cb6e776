// What the text of one cell says.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include <ticktape/table/column.hpp>

namespace ticktape {

enum class CellKind : std::uint8_t { text, nan, infinity, integer, real };

struct Reading {
    std::string_view text;
    CellKind kind = CellKind::text;  ///< A number too large for a binary64 is text.
    double value = 0;                ///< The nearest binary64.
    std::int32_t digits = 0;      ///< From the first that is not 0. Trailing zeros claim precision.
    std::int32_t last_place = 0;  ///< The power of ten of the last digit.

    [[nodiscard]] bool finite() const { return kind >= CellKind::integer; }

    /// Whether it is a real as `%a` prints it, whose value is exact.
    [[nodiscard]] bool is_binary() const {
        return digits == binary_digits && text.find_first_of("xX") != std::string_view::npos;
    }

    static constexpr std::int32_t binary_digits = 17;
};

/// The reading refers to `text`, which must be trimmed and have a decimal point, not a comma.
Reading read_cell_text(std::string_view text);

/// The nearest binary32 to a finite reading; infinite if there is none.
float nearest_binary32(const Reading& number);

/// Whether a finite reading is a faithful spelling of a `Real`: it has the digits that printing the
/// nearest one gives, at some precision or at the shortest.
template <class Real>
bool is_faithful(const Reading& number);

template <>
bool is_faithful<float>(const Reading& number);
template <>
bool is_faithful<double>(const Reading& number);

/// So many digits tell every binary32 from every other.
inline constexpr std::int32_t binary32_digits = 9;

/// Whether both are reals with more digits than a binary32 needs, and that none prints as.
bool need_binary64(const Reading& a, const Reading& b);

/// Outside a column of digests, one has a multiple of this many digits.
inline constexpr std::size_t digest_word_digits = 8;

/// Whether the cell, in a column of that kind, is a hexadecimal digest. One can look like a number.
bool is_digest(const Reading& cell, ColumnKind kind);

/// The cell as a value: `true` and `false` are 1 and 0, an empty one is absent, and digits that a
/// binary32 prints as are one. Nothing for a word.
std::optional<Value> value_of(const Reading& cell);

/// 10^`exponent`; exact from 0 to 22, and otherwise close.
double power_of_ten(std::int32_t exponent);

}  // namespace ticktape
