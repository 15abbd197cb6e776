// Logs in which each row names its own cells: JSON, pairs, dumps of state, or just lines.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "table/formats/row_reader.hpp"
#include "table/table_options.hpp"

namespace ticktape {

/// How a log writes the line that starts a row. A line that has the key in another way, such as
/// "back to tick 3" among `tick=5`, is no row.
struct RowForm {
    enum class Kind : std::uint8_t {
        json,
        equals,      ///< `tick=5`
        colon,       ///< `tick: 5`
        bare,        ///< `tick 5`
        whole_line,  ///< Each line is one cell.
    };

    Kind kind = Kind::json;
    std::string words_before{};  ///< What comes before a bare key, without digits and signs.

    auto operator<=>(const RowForm&) const = default;
};

/// The form of the row that `line` could start. Where rows go by their numbers, any object or
/// signed pair makes a row.
std::optional<RowForm> form_of_row(std::string_view line, const TableOptions& options);

/// Each byte of the file is a cell, decoration, or other text of a row. `options` must outlive the
/// reader.
std::unique_ptr<RowReader> rows_of_log(InputFile file, RowForm form, const TableOptions& options);

}  // namespace ticktape
