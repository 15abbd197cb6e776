#include "base/value.hpp"

#include <bit>
#include <cmath>
#include <limits>

namespace ticktape {

bool is_number(const Value& value) {
    return std::visit([]<class T>(T) { return std::is_arithmetic_v<T>; }, value);
}

double to_double(const Value& value) {
    const auto convert = []<class T>([[maybe_unused]] T number) {
        if constexpr (std::is_arithmetic_v<T>) {
            return static_cast<double>(number);
        } else {
            return std::numeric_limits<double>::quiet_NaN();
        }
    };
    return std::visit(convert, value);
}

std::uint64_t canonical_bits(const Value& value) {
    const auto bits = []<class T>([[maybe_unused]] T alternative) -> std::uint64_t {
        if constexpr (std::is_same_v<T, float>) {
            return std::isnan(alternative) ? 0x7fc00000 : std::bit_cast<std::uint32_t>(alternative);
        } else if constexpr (std::is_same_v<T, double>) {
            return std::isnan(alternative) ? 0x7ff8000000000000
                                           : std::bit_cast<std::uint64_t>(alternative);
        } else if constexpr (std::is_same_v<T, BitString>) {
            return alternative.word;
        } else if constexpr (std::is_same_v<T, Absent>) {
            return 0;
        } else {
            return static_cast<std::uint64_t>(alternative);
        }
    };
    return std::visit(bits, value);
}

}  // namespace ticktape
