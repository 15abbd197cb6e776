// A file in any format, tick by tick.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>

#include "table/files/row_arranger.hpp"
#include "table/files/tick_scanner.hpp"

namespace ticktape {

/// Thrown for a tick that comes after a later one has been handed out.
class OutOfOrder : public Error {
    using Error::Error;
};

/// How far a reader goes to put ticks in order.
enum class Sorting : std::uint8_t {
    none,  ///< Only as far as a rollback needs, with `Repeats::last`.
    full,  ///< It holds the whole file if it can.
};

/// Ticks come in rising order, each once, with their rows arranged. Columns may be added with any
/// tick. All of the functions may throw Error. Two readers on two threads share no cache line.
class alignas(128) TickReader {
public:
    TickReader(InputFile file, TableOptions options, Sorting sorting = Sorting::none);
    TickReader(const TickReader&) = delete;
    TickReader& operator=(const TickReader&) = delete;

    /// Puts the next tick in `tick`, and reuses the memory of what was there. False at the end.
    bool read(TickRows& tick);

    /// Whether `read` has no more to give.
    [[nodiscard]] bool is_at_end() const { return held_.empty() && scanner_.upcoming() == nullptr; }

    [[nodiscard]] const FileColumns& columns() const { return scanner_.columns(); }
    [[nodiscard]] const TableFormat& format() const { return scanner_.format(); }
    [[nodiscard]] const TableOptions& options() const { return options_; }
    [[nodiscard]] RowReader& row_reader() const { return scanner_.reader(); }
    [[nodiscard]] InputFile& file() const { return scanner_.reader().file(); }

    /// Whether that has been declared, or a tick so far has had rows of two. Until then, a column
    /// `entity` is like any other.
    [[nodiscard]] bool has_entities() const {
        return has_shared_tick_ || scanner_.is_told_of_entities();
    }

    /// About what was passed over so far and might have been meant as a row; empty if nothing was.
    [[nodiscard]] std::string doubt() const;

    /// The next tick, if the last row that was taken from the file is its first. Otherwise null.
    [[nodiscard]] const Moment* upcoming() const;

    /// Says that this row's line is dealt with, and so are lines up to those of `last` that have
    /// been taken from the file directly.
    void resume_after(const Moment& last);

private:
    bool read_sorted(TickRows& tick);
    void hold(TickRows& run);
    void require_rising(const Moment& moment, std::uint64_t line) const;

    TableOptions options_;
    TickScanner scanner_;
    RowArranger arranger_;
    std::optional<Moment> last_;  ///< That has been arranged.
    bool has_shared_tick_ = false;

    std::size_t room_to_sort_;  ///< Bytes.
    std::map<Moment, TickRows> held_;
    std::size_t held_bytes_ = 0;
    bool has_gone_back_ = false;  ///< Whether a tick has come again after another.
};

}  // namespace ticktape
