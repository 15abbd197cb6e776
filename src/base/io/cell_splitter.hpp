// Splitting one line of a table into its cells.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace ticktape {

/// As a separator, it stands for any run of blanks and tabs.
inline constexpr char blanks = ' ';

/// The brackets that a vector in one cell can be in, with those that close them in the same order.
inline constexpr std::string_view opening_brackets = "([<{";
inline constexpr std::string_view closing_brackets = ")]>}";

/// Splits a line without quotes. The cells are trimmed, and refer to `line`.
void split_plain(std::string_view line, char separator, std::vector<std::string_view>& cells);

/// How many cells `split_plain` would give, unless the separator is `blanks`.
std::size_t count_cells(std::string_view line, char separator);

/// Splits any line. The cells refer to `unquoted`. False if a quote is left open.
bool split_quoted(std::string_view line, char separator, std::vector<std::string_view>& cells,
                  std::string& unquoted);

/// Puts a vector such as `(1, 2, 3)` together again, if splitting has cut it up.
void join_brackets(std::vector<std::string_view>& cells);

/// Whether CSV needs an apostrophe before the word, lest a spreadsheet run it as a formula. A
/// number needs none. A formula that has apostrophes already needs one more, so that it reads back
/// the same.
bool needs_apostrophe(std::string_view word);

/// The cell without the apostrophe that keeps it from being a formula.
std::string_view without_apostrophe(std::string_view cell);

/// Whether the line only rules off a header, as `|---|---|` does.
bool is_ruled_line(std::string_view line);

/// The unquoted cells of one line, with its vectors whole. It is too slow for every row.
std::vector<std::string> cells_of_line(std::string_view line, char separator);

}  // namespace ticktape
