// The rows of any reader, gathered into runs of records that have one key.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "table/files/cell_forms.hpp"
#include "table/files/file_columns.hpp"
#include "table/files/tick_rows.hpp"
#include "table/files/trace_source.hpp"

namespace ticktape {

/// The scanner has always read the first record of the next run. All of the functions may throw
/// Error.
class TickScanner {
public:
    /// Both must outlive the scanner.
    TickScanner(TraceSource& source, const TableOptions& options);

    /// Goes back to the start of the source. The columns keep their indexes.
    void start_again();

    /// The next run, which is not arranged. False at the end.
    bool read(TickRows& run);

    [[nodiscard]] const FileColumns& columns() const { return columns_; }
    [[nodiscard]] bool names_cells() const { return names_cells_; }
    [[nodiscard]] RowReader& reader() const { return *reader_; }

    [[nodiscard]] bool has_hexadecimal_keys() const { return has_hexadecimal_keys_; }

    /// The Error for a last row that is cut short, if the options put that off.
    [[nodiscard]] const std::optional<Error>& cut() const { return cut_; }

    /// The key of the next run; null at the end.
    [[nodiscard]] const Moment* upcoming() const {
        return upcoming_.has_records() ? &upcoming_.moment() : nullptr;
    }

    /// Forgets the line that starts the next run, since lines have been taken from the file after
    /// it, and goes on with what follows those.
    void resume();

private:
    std::optional<FileRow> next_row();
    void take_upcoming(TickRows& run);
    void read_upcoming();
    void require_named_columns() const;
    [[nodiscard]] std::string_view key_in(const FileRow& row);
    [[nodiscard]] Moment moment_of(std::string_view key);
    void add_record(const FileRow& row, TickRows& run);
    bool add_plain_cells(const FileRow& row, TickRows& run);
    void add_cells(const FileRow& row, TickRows& run);
    bool add_odd_cell(std::uint32_t column, const FileCell& cell, TickRows& run);
    [[nodiscard]] std::string_view cell_in(const FileRow& row,
                                           std::optional<std::uint32_t> column) const;
    [[nodiscard]] EntityId entity_of(const FileRow& row);

    TraceSource& source_;
    const TableOptions& options_;
    std::unique_ptr<RowReader> reader_;
    bool names_cells_;
    FileColumns columns_;
    NumberStyle style_;
    bool has_hexadecimal_keys_;
    bool has_had_long_key_ = false;  ///< One that has another value in hexadecimal.
    bool has_had_plain_row_ = false;
    std::optional<Error> cut_;
    TickRows upcoming_;
    std::uint64_t rows_ = 0;
    std::string line_entity_;  ///< The entity of the last row with a key.
    std::string line_phase_;   ///< The phase of that row.
    std::string entity_;       ///< The entity of the last row.
    std::string key_scratch_;
    std::string cell_scratch_;
    std::vector<FileCell> cells_;
    std::vector<VectorPart> parts_;
};

/// The Error for a second row of one tick and entity.
NeedsFlags repeated_row(const Location& where, const TickRows& tick, std::string_view entity,
                        const TableOptions& options);

}  // namespace ticktape
