// Making the rows of a tick out of its records.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "table/files/tick_scanner.hpp"

namespace ticktape {

/// Phases keep the order in which they were written. Within one, the records are sorted by entity,
/// so that their order in the file means nothing. Where rows name their own cells, records of one
/// entity that share no column are parts of one row. Other records of one entity are repeats, and
/// in a phase a repeat starts that phase again.
class RowArranger {
public:
    /// Both must outlive the arranger.
    RowArranger(const TickScanner& scanner, const TableOptions& options)
        : scanner_(scanner), options_(options) {}

    /// Throws Error on a repeat that the options do not allow.
    void arrange(TickRows& tick);

    /// The line of a row that `Repeats::last` has dropped, for another of its tick directly after
    /// it.
    [[nodiscard]] std::optional<std::uint64_t> first_superseded_line() const {
        return first_superseded_line_;
    }

    /// The line of such a row whose columns the rows after it do not have.
    [[nodiscard]] std::optional<std::uint64_t> first_lost_line() const { return first_lost_line_; }

private:
    using Record = TickRows::Record;

    /// What has filled a column last.
    struct Filling {
        std::uint64_t row = 0;
        std::uint32_t record = 0;
    };

    static void sort_records(TickRows& tick);
    static bool starts_entity(const TickRows& tick, std::size_t place);
    void find_rivals(const TickRows& tick);
    void number_steps(TickRows& tick, bool splits_at_rivals) const;
    [[nodiscard]] std::uint32_t start_of_last_version(const TickRows& tick) const;
    std::uint32_t start_of_last_round(const TickRows& tick);
    void drop_before(std::uint32_t start, TickRows& tick);
    static void drop_empty_holders(TickRows& tick);
    static bool is_holder(const TickRows& tick, std::uint32_t index);
    void make_rows(TickRows& tick);
    void start_entity();
    std::optional<std::uint32_t> take_record(const TickRows& tick, std::uint32_t index);

    const TickScanner& scanner_;
    const TableOptions& options_;
    std::optional<std::uint64_t> first_superseded_line_;
    std::optional<std::uint64_t> first_lost_line_;
    std::vector<Filling> fillings_;  ///< For each column.
    std::uint64_t row_ = 0;          ///< Counts up, so that the fillings need no clearing.
    std::optional<std::uint32_t> last_record_;  ///< In the present row.

    /// For each record, the latest of its step before it that it cannot share a row with.
    std::vector<std::optional<std::uint32_t>> rivals_;
    std::vector<std::string> last_phases_;  ///< Of the tick before.
};

}  // namespace ticktape
