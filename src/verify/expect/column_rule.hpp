// An expectation of columns, lowered to a rule for each column.
#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "verify/expect/rule.hpp"

namespace ticktape {

/// One name or glob in an expectation's `column`, with one id or glob in its `entity`.
struct ColumnPattern {
    const Expectation& expectation;  ///< Valid, and in terms of columns.
    std::string_view text;
    std::string_view entity;  ///< Empty for all entities.
};

/// The columns that `pattern` is meant for, among all that it has `selected`. A glob with a bound
/// means only the numbers, for example. Throws Error.
std::vector<Column> columns_to_judge(const ColumnPattern& pattern, std::vector<Column> selected);

/// Whether the message of a failure quotes the column's cell, which lasts only for its tick.
bool is_quoted(const Column& column);

// The pattern's expectation must outlive these rules. They throw Error if it makes no sense for
// the column. The compiler's block must be given only the ticks that the rule covers, unless the
// rule `looks_beyond_its_ticks`, and one tick at a time if the column `is_quoted`.

/// The rule for one column of the pattern.
CompiledRule lower_to_rule(const ColumnPattern& pattern, const Column& column,
                           RowCompiler& compiler);

/// The rule for a pattern that names a measure. `read` is called once the run has ended.
CompiledRule lower_to_rule(const ColumnPattern& pattern, const Definition& measure,
                           std::function<Number()> read, RowCompiler& compiler);

}  // namespace ticktape
