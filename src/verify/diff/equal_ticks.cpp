#include "verify/diff/equal_ticks.hpp"

#include <algorithm>
#include <deque>
#include <string>
#include <utility>
#include <vector>

#include "base/limits.hpp"
#include "verify/diff/equal_rows.hpp"

namespace ticktape {
namespace {

/// Of a JSON line or an entity's row, little but the key is looked at. So that a fault in how a log
/// is written does not go unseen, its start is read in full.
constexpr std::size_t bytes_read_in_full = limits::mebibyte;

/// Where ticks are this large, fewer are held back.
constexpr std::size_t most_bytes_held_back = 4 * limits::mebibyte;

constexpr std::size_t bytes_at_a_time = std::size_t{1} << 14;

struct HeldTick {
    Moment moment;
    std::string text{};
    std::uint64_t lines = 0;

    /// Leaves `line` empty.
    void add(std::string& line) {
        if (lines++ == 0) {
            text.swap(line);
        } else {
            text.append(line);
        }
        line.clear();
    }
};

bool reads_keys_as_written(const TableOptions& options) {
    return !options.shift && !options.by_row && options.key_tolerance.exact() &&
           options.repeats == Repeats::refused && options.key.size() == 1;
}

}  // namespace

EqualTickSkipper::EqualTickSkipper(Both<TickReader>& traces, const Pairing& pairing,
                                   const DiffOptions& options)
    : traces_(traces),
      pairing_(pairing),
      options_(options),
      is_allowed_(reads_keys_as_written(traces[0].options()) &&
                  reads_keys_as_written(traces[1].options())) {}

void EqualTickSkipper::see(std::size_t bytes, bool is_equal) {
    bytes_ += bytes;
    streak_ = is_equal ? streak_ + 1 : 0;
}

std::optional<SkippedTicks> EqualTickSkipper::skip() {
    if (streak_ == 0) {
        return std::nullopt;
    }
    const bool is_plain = traces_[0].row_reader().separator() && !traces_[0].has_entities();
    const bool is_due = is_plain ? streak_ > rows_held_back : bytes_ > bytes_read_in_full;
    const Moment* const next = traces_[0].upcoming();
    if (!is_allowed_ || !is_due || next == nullptr || traces_[1].upcoming() == nullptr) {
        return std::nullopt;
    }
    const std::string_view line = traces_[0].row_reader().line();
    SkippedTicks skipped;
    if (!line.empty() && line == traces_[1].row_reader().line() && have_one_layout()) {
        if (!is_plain) {
            skipped = skip_keyed_lines(*next);
        } else if (next->tick) {
            skipped = skip_plain_rows(*next->tick);
        }
    }
    if (skipped.ticks == 0) {
        streak_ = 0;
        return std::nullopt;
    }
    for (TickReader& trace : traces_) {
        trace.resume_after(skipped.last);
    }
    return skipped;
}

/// Whether equal bytes mean equal rows.
bool EqualTickSkipper::have_one_layout() const {
    const auto& [a, b] = traces_;
    if (a.format().names_cells || b.format().names_cells) {
        // An option may be for a column that is yet to come.
        return &a.format() == &b.format() && options_.table.renames.empty() &&
               !pairing_.idle_option();
    }
    const auto is_aligned = [](const ColumnPair& pair) { return pair.index[0] == pair.index[1]; };
    return std::ranges::all_of(pairing_.pairs(), is_aligned) &&
           a.row_reader().separator() == b.row_reader().separator() &&
           a.row_reader().header().size() == b.row_reader().header().size() &&
           a.columns().key() == b.columns().key() &&
           std::ranges::equal(a.columns().entities(), b.columns().entities());
}

bool EqualTickSkipper::is_past_span(const Moment& moment) const {
    return options_.span && moment > options_.span->last;
}

/// `tick` is that of the row which both have read already.
SkippedTicks EqualTickSkipper::skip_plain_rows(std::int64_t tick) {
    const RowReader& reader = traces_[0].row_reader();
    const RowLayout layout{*reader.separator(), reader.header().size(),
                           *traces_[0].columns().key()};
    std::uint64_t lines = 0;
    for (;;) {
        const EqualRows rows =
            find_equal_rows(traces_[0].file().peek(bytes_at_a_time),
                            traces_[1].file().peek(bytes_at_a_time), layout, tick);
        if (rows.rows == 0 || is_past_span({rows.last_tick})) {
            break;
        }
        take(rows.bytes, rows.rows);
        lines += rows.rows;
        tick = rows.last_tick;
    }
    return lines > 0 ? SkippedTicks{lines + 1, lines + 1, {tick}} : SkippedTicks{};
}

/// `moment` is that of the line which both have read already. Lines are taken from the files as
/// they are compared, and those that are held back are put back at the end.
SkippedTicks EqualTickSkipper::skip_keyed_lines(Moment moment) {
    SkippedTicks skipped{0, 1, {}};
    std::deque<HeldTick> held;  // The last may have more lines.
    held.push_back({std::move(moment)});
    std::size_t held_bytes = 0;
    std::string last_key;
    std::string line;
    while (held.back().text.size() <= limits::line_bytes && take_equal_line(line)) {
        const std::string_view key = traces_[0].row_reader().key_of({line.data(), line.size() - 1});
        if (key.empty() || key != last_key) {
            Moment next = Moment::of(key);
            if (!next.position() || next < held.back().moment || is_past_span(next)) {
                break;
            }
            last_key = key;
            if (next > held.back().moment) {
                held.push_back({std::move(next)});
            }
        }
        held_bytes += line.size();
        held.back().add(line);
        while (held.size() > rows_held_back + 1 ||
               (held.size() > 2 && held_bytes > most_bytes_held_back)) {
            HeldTick& oldest = held.front();
            take(0, oldest.lines);
            held_bytes -= oldest.text.size();
            skipped = {skipped.ticks + 1, skipped.lines + oldest.lines, std::move(oldest.moment)};
            line.swap(oldest.text);  // For its memory.
            line.clear();
            held.pop_front();
        }
    }
    std::vector<std::string_view> rest;
    rest.reserve(held.size() + 1);
    for (const HeldTick& tick : held) {
        rest.emplace_back(tick.text);
    }
    rest.emplace_back(line);
    traces_[0].file().put_back(rest);
    traces_[1].file().put_back(rest);
    return skipped;
}

/// Moves the next line, with its LF, from both files to the empty `line`. If it is not equal in
/// both, only a part is moved, and this is false.
bool EqualTickSkipper::take_equal_line(std::string& line) {
    while (!line.ends_with('\n')) {
        const std::string_view other = traces_[1].file().peek(1);
        std::string_view piece = traces_[0].file().peek(1).substr(0, other.size());
        if (const std::size_t end = piece.find('\n'); end != std::string_view::npos) {
            piece = piece.substr(0, end + 1);
        }
        if (piece.empty() || line.size() > limits::line_bytes || !other.starts_with(piece)) {
            return false;
        }
        line.append(piece);
        take(piece.size(), 0);
    }
    return true;
}

void EqualTickSkipper::take(std::size_t bytes, std::uint64_t lines) {
    for (const TickReader& trace : traces_) {
        trace.file().skip(bytes, lines);
    }
}

}  // namespace ticktape
