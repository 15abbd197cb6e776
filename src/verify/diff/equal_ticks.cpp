// Equal files may still be ragged, or repeat a tick or an entity, so comparing is not enough. Each
// 64 bytes become bit masks of their line ends, separators and trouble, and a row's cells are one
// population count. Whatever is not plainly right stops the skip, and is left to the readers.
//
// Highway compiles this file once for each instruction set.

#include "verify/diff/equal_ticks.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "base/io/cell_splitter.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "verify/diff/first_differences.hpp"

#ifndef TICKTAPE_ROW_SCAN  // The class is the same for every instruction set.
#define TICKTAPE_ROW_SCAN
namespace ticktape {
namespace {

/// Follows the keys of rows that are equal in both files, and have the right number of cells.
class RowScan {
public:
    /// Where a tick starts, and what comes before it.
    struct Place {
        std::size_t offset = 0;
        EqualTicks before;
    };

    RowScan(const TickReader& trace, std::int64_t last_allowed)
        : separator(trace.row_reader().csv()->separator()),
          cells(trace.row_reader().header().size()),
          tick_column_(*trace.columns().key()),
          entity_column_(trace.columns().entities().front()),
          last_allowed_(last_allowed) {}

    /// `row` has all its cells and its line end, and `size` more bytes are then scanned. If its key
    /// is in doubt, the scan has stopped.
    void take_row(const char* row, std::size_t size) {
        const std::optional<std::int64_t> tick = plain_number(cell_in(row, tick_column_));
        const bool is_new = tick && *tick > so_far_.last;
        has_stopped = is_new ? *tick > last_allowed_ || !start_tick(*tick)
                             : tick != so_far_.last || !entity_column_;
        if (!has_stopped && entity_column_) {
            has_stopped = !take_id(cell_in(row, *entity_column_));
        }
        ++so_far_.rows;
        offset += size;
    }

    /// The rest of the latest tick may differ, so that tick and its context are left.
    [[nodiscard]] Place skippable() const {
        return so_far_.ticks > context_ticks
                   ? starts_[(so_far_.ticks - 1 - context_ticks) % starts_.size()]
                   : Place{};
    }

    const char separator;
    const std::size_t cells;
    std::size_t offset = 0;  ///< Of the next row, from where the scan began.
    bool has_stopped = false;

private:
    [[nodiscard]] std::string_view cell_in(const char* row, std::size_t column) const {
        for (std::size_t passed = 0; passed < column; ++row) {
            passed += *row == separator ? 1 : 0;
        }
        const char* end = row;
        while (*end != separator && *end != '\n') {
            ++end;
        }
        const bool ends_in_cr = *end == '\n' && end != row && end[-1] == '\r';
        return {row, end - (ends_in_cr ? 1 : 0)};
    }

    /// Nothing unless the cell is 1 to 18 digits.
    static std::optional<std::int64_t> plain_number(std::string_view cell) {
        if (cell.empty() || cell.size() > 18) {
            return std::nullopt;
        }
        std::int64_t number = 0;
        for (const char c : cell) {
            if (!is_digit(c)) {
                return std::nullopt;
            }
            number = number * 10 + (c - '0');
        }
        return number;
    }

    /// False if the tick before has an entity twice.
    bool start_tick(std::int64_t tick) {
        if (!std::ranges::is_sorted(ids_)) {
            std::ranges::sort(ids_);
        }
        if (std::ranges::adjacent_find(ids_) != ids_.end()) {
            return false;
        }
        ids_.clear();
        starts_[so_far_.ticks % starts_.size()] = {offset, so_far_};
        ++so_far_.ticks;
        so_far_.last = tick;
        return true;
    }

    /// False for an id that has other spellings, as `7.0` has. Two words with one hash only stop
    /// the scan.
    bool take_id(std::string_view id) {
        if (const std::optional<std::int64_t> number = plain_number(id); number || id.empty()) {
            ids_.push_back(number.value_or(-1));
            return true;
        }
        ids_.push_back(static_cast<std::int64_t>(std::hash<std::string_view>()(id)));
        return is_letter(id.front()) && !is_space(id.back()) &&
               id.find(',') == std::string_view::npos;
    }

    std::size_t tick_column_;
    std::optional<std::uint32_t> entity_column_;
    std::int64_t last_allowed_;
    EqualTicks so_far_{.last = -1};
    std::array<Place, std::bit_ceil(context_ticks + 1)> starts_{};  ///< Of the latest ticks.
    std::vector<std::int64_t> ids_;                                 ///< Of the latest tick.
};

}  // namespace
}  // namespace ticktape
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "verify/diff/equal_ticks.cpp"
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

/// Gives `scan` the whole rows at the start of `a` and `b`, until it has stopped.
void scan_equal_rows(std::string_view a, std::string_view b, RowScan& scan) {
    std::size_t cells = 1;
    std::size_t row_start = 0;
    for (std::size_t at = 0; at + chunk <= std::min(a.size(), b.size()); at += chunk) {
        Marks marks = mark_chunk(a.data() + at, b.data() + at, scan.separator);
        for (; marks.line_ends != 0; marks.line_ends &= marks.line_ends - 1) {
            const std::uint64_t in_row = marks.line_ends ^ (marks.line_ends - 1);
            cells += hwy::PopCount(marks.separators & in_row);
            if ((marks.trouble & in_row) != 0 || cells != scan.cells) {
                scan.has_stopped = true;
                return;
            }
            const std::size_t row_end = at + hwy::PopCount(in_row);
            scan.take_row(a.data() + row_start, row_end - row_start);
            if (scan.has_stopped) {
                return;
            }
            row_start = row_end;
            marks.separators &= ~in_row;
            cells = 1;
        }
        if (marks.trouble != 0) {
            scan.has_stopped = true;
            return;
        }
        cells += hwy::PopCount(marks.separators);
    }
}

}  // namespace
}  // namespace ticktape::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ticktape {
namespace {

HWY_EXPORT(scan_equal_rows);

bool reads_csv_as_written(const TickReader& trace) {
    const TableOptions& options = trace.options();
    const CsvReader* const csv = trace.row_reader().csv();
    return csv != nullptr && csv->separator() != blanks && !options.shift && !options.by_row &&
           !trace.scanner().has_hexadecimal_keys() && !trace.columns().phase() &&
           options.key_tolerance.exact() && options.repeats == Repeats::refused &&
           options.key.size() == 1;
}

/// Scans on, and takes from the files the bytes before `scan.skippable()`.
void scan_files(const Both<InputFile*>& files, RowScan& scan) {
    constexpr std::size_t bytes_at_a_time = std::size_t{1} << 14;
    constexpr std::size_t most_bytes_held = 4 * limits::line_bytes;
    RowScan::Place taken{0, {.rows = 1}};  // The readers have the first row.
    for (bool goes_on = true; goes_on;) {
        const std::size_t held = scan.offset - taken.offset;
        HWY_DYNAMIC_DISPATCH(scan_equal_rows)
        (files[0]->peek(held + bytes_at_a_time).substr(held),
         files[1]->peek(held + bytes_at_a_time).substr(held), scan);
        goes_on = !scan.has_stopped && scan.offset > taken.offset + held && held < most_bytes_held;

        // Taking bytes makes a file move those that it still holds, so that waits until it pays.
        const RowScan::Place place = scan.skippable();
        const bool pays = place.offset - taken.offset >= scan.offset - place.offset;
        if (place.before.ticks > 0 && (pays || !goes_on)) {
            for (InputFile* file : files) {
                file->skip(place.offset - taken.offset, place.before.rows - taken.before.rows);
            }
            taken = place;
        }
    }
}

}  // namespace

bool can_skip_equal_ticks(const Both<TickReader>& traces, const Pairing& pairing) {
    const auto& [a, b] = traces;
    const auto is_aligned = [](const ColumnPair& pair) { return pair.index[0] == pair.index[1]; };
    return reads_csv_as_written(a) && reads_csv_as_written(b) &&
           a.row_reader().csv()->separator() == b.row_reader().csv()->separator() &&
           a.row_reader().header().size() == b.row_reader().header().size() &&
           a.columns().key() == b.columns().key() &&
           std::ranges::equal(a.columns().entities(), b.columns().entities()) &&
           std::ranges::all_of(pairing.pairs(), is_aligned);
}

EqualTicks skip_equal_ticks(Both<TickReader>& traces, const std::optional<Moment>& last) {
    CsvReader& a = *traces[0].row_reader().csv();
    CsvReader& b = *traces[1].row_reader().csv();
    RowScan scan(traces[0],
                 last ? last->tick.value_or(-1) : std::numeric_limits<std::int64_t>::max());

    // Each reader has already read the first row of its next tick.
    if (traces[0].upcoming() == nullptr || traces[1].upcoming() == nullptr ||
        a.line() != b.line() || a.line().empty() ||
        count_cells(a.line(), scan.separator) != scan.cells) {
        return {};
    }
    scan.take_row((std::string(a.line()) + '\n').c_str(), 0);
    if (scan.has_stopped) {
        return {};
    }
    scan_files({&a.file(), &b.file()}, scan);
    const EqualTicks skipped = scan.skippable().before;
    if (skipped.ticks > 0) {
        traces[0].resume_after({skipped.last});
        traces[1].resume_after({skipped.last});
    }
    return skipped;
}

}  // namespace ticktape
#endif
