#include "table/formats/layout.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "base/io/cell_splitter.hpp"
#include "base/limits.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

/// Null if rows go by their numbers, so that no name is known.
HeaderTest key_test(const TableOptions& options) {
    if (options.by_row) {
        return nullptr;
    }
    return [&options](std::string_view cell) { return options.is_key(cell); };
}

/// How the first rows of a log are written.
struct LogSurvey {
    std::optional<RowForm> form;  ///< The most common.
    std::size_t first_line = 0;   ///< The first that could be a row.
    bool is_mostly_rows = false;
};

/// A header is near the top, but a game may print a great deal before its first frame.
LogSurvey survey_log(InputFile& file, const TableOptions& options) {
    constexpr std::size_t bytes_of_rows = std::size_t{1} << 17;
    LogSurvey survey;
    std::map<RowForm, std::size_t> counts;
    std::size_t offset = 0;
    std::size_t end = options.by_row ? bytes_of_rows : limits::log_preamble_bytes;
    std::size_t lines = 0;
    std::size_t indentation = std::string_view::npos;
    while (offset < end) {
        const std::size_t start = offset;
        const std::optional<std::string_view> line = file.peek_line(offset);
        if (!line) {
            break;
        }
        lines += trim(*line).empty() ? 0U : 1U;
        const std::optional<RowForm> form = form_of_row(*line, options);
        // In a dump of state, something else may have the key's name.
        if (!form || line->find_first_not_of(" \t") > indentation) {
            continue;
        }
        indentation = line->find_first_not_of(" \t");
        if (counts.empty()) {
            survey.first_line = lines;
            end = start + bytes_of_rows;
        }
        ++counts[*form];
    }
    const auto best =
        std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
    // Without a key, a few pairs in a text do not make it a log of pairs.
    const auto is_rare = [&](std::size_t count) {
        return 10 * count < lines || (count == 1 && lines > 3);
    };
    if (best != counts.end() &&
        (!options.by_row || best->first.kind == RowForm::Kind::json || !is_rare(best->second))) {
        survey.form = best->first;
        survey.is_mostly_rows = 2 * best->second > lines;
    }
    return survey;
}

/// Without a known name in its header, a table has to show itself by its even rows. Any other text
/// can have two lines of one width by chance.
bool has_even_rows(InputFile& file, const CsvLayout& table) {
    const std::vector<std::string_view> lines = file.peek_lines();
    std::size_t rows = 0;
    std::size_t ragged = 0;
    std::size_t with_numbers = 0;
    for (const std::string_view line : std::span(lines).subspan(table.lines_above_rows)) {
        if (is_data_line(line)) {
            const std::vector<std::string> cells = cells_of_line(line, table.separator);
            ++rows;
            ragged += cells.size() != table.header.size() ? 1U : 0U;
            with_numbers += std::ranges::any_of(cells, is_numeral) ? 1U : 0U;
        }
    }
    // A ragged row of CSV gets its own message.
    return table.separator == blanks ? ragged == 0 && 2 * with_numbers > rows : 2 * ragged <= rows;
}

bool has_only_numbers(InputFile& file) {
    const std::optional<CsvLayout> table = find_headless_layout(file);
    return table &&
           std::ranges::all_of(
               cells_of_line(file.peek_lines()[table->lines_above_rows], table->separator),
               is_numeral) &&
           has_even_rows(file, *table);
}

void refuse_json_array(InputFile& file) {
    const std::vector<std::string_view> lines = file.peek_lines();
    const auto first = std::ranges::find_if_not(lines, &std::string_view::empty);
    if (first != lines.end() && (first->starts_with("[{") || *first == "[")) {
        throw Error({file.whole().source, static_cast<std::uint64_t>(first - lines.begin()) + 1},
                    "this is one JSON array, and not JSON Lines",
                    "write one object in each line, as `jq -c '.[]'` does");
    }
}

}  // namespace

/// The strictest layouts come first, since a log would take a table's rows for other text.
Layout find_layout(InputFile& file, const TableOptions& options) {
    if (!options.has_header) {
        return {find_headless_layout(file)};
    }
    const HeaderTest is_key = key_test(options);
    if (std::optional<CsvLayout> table = find_csv_layout(file, is_key)) {
        return {std::move(table)};
    }
    const LogSurvey log = survey_log(file, options);
    const bool is_guess = log.first_line > InputFile::most_peeked_lines;
    const bool is_surely_log =
        log.form && (log.is_mostly_rows || (log.form->kind == RowForm::Kind::json && !is_guess));
    if (std::optional<CsvLayout> table =
            is_surely_log ? std::nullopt : find_loose_layout(file, is_key);
        table && (!options.by_row || has_even_rows(file, *table))) {
        return {std::move(table)};
    }
    if (!log.form && options.by_row && !has_only_numbers(file) && !file.peek(1).empty()) {
        return {.log = RowForm{RowForm::Kind::whole_line}};
    }
    return {.log = log.form, .is_guess = is_guess};
}

std::unique_ptr<RowReader> rows_of_file(InputFile file, const TableOptions& options) {
    Layout layout = find_layout(file, options);
    if (layout.table) {
        return rows_of_csv(CsvReader(std::move(file), std::move(*layout.table)));
    }
    refuse_json_array(file);
    if (layout.log) {
        return rows_of_log(std::move(file), std::move(*layout.log), options);
    }
    // A title alone, as from a program that could not start, is not mended by any flag.
    const auto may_be_row = [](std::string_view line) {
        return line.find_first_of(",;|\t={") != std::string_view::npos ||
               parse_finite<double>(take_word(line)).has_value();
    };
    const std::vector<std::string_view> lines = file.peek_lines();
    if (!options.has_header || (!lines.empty() && std::ranges::none_of(lines, may_be_row))) {
        throw NeedsFlags(file.whole(), "the file has no rows", "check the program that wrote it");
    }
    refuse_hidden_header(file, key_test(options));
    throw no_rows_found(file.whole(), options);
}

NeedsFlags no_rows_found(const Location& file, const TableOptions& options) {
    if (options.by_row) {
        return {file, "no line of column names was found",
                "pass --no-header to name the columns by their numbers"};
    }
    return {file, "no header names " + quote(options.key.front()) + ", and no row does",
            "name the column that numbers the rows with --key; pass --by-row if there is none, "
            "and --no-header if the columns have no names"};
}

}  // namespace ticktape
