// Equal files may still be ragged or repeat a tick, so comparing is not enough. Each 64 bytes
// become bit masks of their line ends, separators and trouble, and a row's cells are one population
// count.
//
// Highway compiles this file once for each instruction set.

#include "verify/diff/equal_rows.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "base/text.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "verify/diff/equal_rows.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ticktape::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t chunk = 64;

struct Marks {
    std::uint64_t line_ends = 0;
    std::uint64_t separators = 0;
    std::uint64_t trouble = 0;  ///< A quote, or a byte that differs.
};

HWY_INLINE Marks mark_chunk(const char* a, const char* b, char separator) {
    constexpr hn::CappedTag<std::uint8_t, chunk> bytes;
    const auto load = [&](const char* at) HWY_ATTR {
        return hn::LoadU(bytes, reinterpret_cast<const std::uint8_t*>(at));
    };
    const auto bits = [&](auto mask) HWY_ATTR {
        std::array<std::uint8_t, sizeof(std::uint64_t)> lowest_first{};
        hn::StoreMaskBits(bytes, mask, lowest_first.data());
        if constexpr (std::endian::native == std::endian::big) {
            std::ranges::reverse(lowest_first);
        }
        return std::bit_cast<std::uint64_t>(lowest_first);
    };
    Marks marks;
    for (std::size_t i = 0; i < chunk; i += hn::Lanes(bytes)) {
        const auto text = load(a + i);
        const auto is = [&](char c) HWY_ATTR {
            return hn::Eq(text, hn::Set(bytes, static_cast<std::uint8_t>(c)));
        };
        marks.line_ends |= bits(is('\n')) << i;
        marks.separators |= bits(is(separator)) << i;
        marks.trouble |= bits(hn::Or(is('"'), hn::Not(hn::Eq(text, load(b + i))))) << i;
    }
    return marks;
}

/// -1 unless the cell is 1 to 18 digits. `row` has all its cells and its line end.
HWY_INLINE std::int64_t plain_tick(const char* row, const RowLayout& layout) {
    for (std::size_t column = 0; column < layout.tick_column; ++row) {
        column += *row == layout.separator ? 1 : 0;
    }
    std::int64_t tick = 0;
    std::size_t length = 0;
    for (; is_digit(row[length]) && length < 18; ++length) {
        tick = tick * 10 + (row[length] - '0');
    }
    const char after = row[length] == '\r' ? row[length + 1] : row[length];
    return length > 0 && (after == layout.separator || after == '\n') ? tick : -1;
}

EqualRows scan_equal_rows(std::string_view a, std::string_view b, const RowLayout& layout,
                          std::int64_t last_tick) {
    std::array<EqualRows, std::bit_ceil(rows_held_back + 1)> recent;
    EqualRows found{0, 0, last_tick};
    const auto result = [&] {
        return found.rows > rows_held_back ? recent[(found.rows - rows_held_back) % recent.size()]
                                           : EqualRows{0, 0, last_tick};
    };
    std::size_t cells = 1;
    for (std::size_t at = 0; at + chunk <= std::min(a.size(), b.size()); at += chunk) {
        Marks marks = mark_chunk(a.data() + at, b.data() + at, layout.separator);
        for (; marks.line_ends != 0; marks.line_ends &= marks.line_ends - 1) {
            const std::uint64_t in_row = marks.line_ends ^ (marks.line_ends - 1);
            cells += hwy::PopCount(marks.separators & in_row);
            if ((marks.trouble & in_row) != 0 || cells != layout.cells) {
                return result();
            }
            const std::int64_t tick = plain_tick(a.data() + found.bytes, layout);
            if (tick < 0 || tick <= found.last_tick) {
                return result();
            }
            found = {at + hwy::PopCount(in_row), found.rows + 1, tick};
            recent[found.rows % recent.size()] = found;
            marks.separators &= ~in_row;
            cells = 1;
        }
        if (marks.trouble != 0) {
            break;
        }
        cells += hwy::PopCount(marks.separators);
    }
    return result();
}

}  // namespace
}  // namespace ticktape::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ticktape {

HWY_EXPORT(scan_equal_rows);

EqualRows find_equal_rows(std::string_view a, std::string_view b, const RowLayout& layout,
                          std::int64_t last_tick) {
    return HWY_DYNAMIC_DISPATCH(scan_equal_rows)(a, b, layout, last_tick);
}

}  // namespace ticktape
#endif
