// Making the rows of a tick out of its records.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "table/files/tick_scanner.hpp"

namespace ticktape {

/// It sorts the records by entity, so that their order in the file means nothing. Where rows name
/// their own cells, records of one entity that share no column are parts of one row. Other records
/// of one entity are repeats.
class RowArranger {
public:
    /// Both must outlive the arranger.
    RowArranger(const TickScanner& scanner, const TableOptions& options)
        : scanner_(scanner), options_(options) {}

    /// Throws Error on a repeat that the options do not allow.
    void arrange(TickRows& tick);

    /// Of a row that `Repeats::last` has dropped, for another of its tick directly after it.
    [[nodiscard]] std::optional<std::uint64_t> first_superseded_line() const {
        return first_superseded_line_;
    }

private:
    using Record = TickRows::Record;

    static void sort_records(TickRows& tick);
    void drop_superseded(TickRows& tick);
    static void drop_empty_holders(TickRows& tick);
    void make_rows(TickRows& tick);
    void start_entity();
    std::optional<std::uint32_t> take_record(const TickRows& tick, std::uint32_t index);
    [[nodiscard]] Error repeated(const TickRows& tick, const Record& record) const;

    /// What has filled a column last.
    struct Filling {
        std::uint64_t row = 0;
        std::uint32_t record = 0;
    };

    const TickScanner& scanner_;
    const TableOptions& options_;
    std::optional<std::uint64_t> first_superseded_line_;
    std::vector<Filling> fillings_;  ///< For each column.
    std::uint64_t row_ = 0;          ///< Counts up, so that the fillings need no clearing.
    std::optional<std::uint32_t> last_record_;  ///< In that row.
};

}  // namespace ticktape
