// Passing over rows that are equal in bytes, at nearly the speed of reading them.
#pragma once

#include <cstdint>
#include <string_view>

namespace ticktape {

struct RowLayout {
    char separator = ',';
    std::size_t cells = 0;
    std::size_t tick_column = 0;
};

struct EqualRows {
    std::size_t bytes = 0;
    std::uint64_t rows = 0;
    std::int64_t last_tick = 0;
};

/// So that there is context to show if the next row differs.
inline constexpr std::size_t rows_held_back = 2;

/// The lines at the start of `a` and `b` that are equal, and plainly sound: no quotes, the right
/// number of cells, and ticks of digits alone that rise from `last_tick`. The last few are held
/// back.
EqualRows find_equal_rows(std::string_view a, std::string_view b, const RowLayout& layout,
                          std::int64_t last_tick);

}  // namespace ticktape
