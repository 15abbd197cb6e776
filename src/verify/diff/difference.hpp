// What comparing two traces found.
#pragma once

#include "verify/diff/pairing.hpp"

namespace ticktape {

struct ColumnDifference {
    std::string name;
    std::uint64_t rows = 0;

    RowKey first;
    Both<std::string> first_values;
    double first_distance = 0;  ///< Infinite unless both are finite numbers.
    std::optional<std::uint64_t> first_ulps;

    RowKey largest_at;
    double largest_distance = 0;
    std::optional<std::uint64_t> largest_ulps;
    bool binary64 = false;  ///< What the ULPs are of, if not binary32.
};

/// What one trace has and the other lacks.
struct Surplus {
    std::vector<std::string> columns;
    std::uint64_t rows = 0;
    RowKey first;  ///< Of those rows.
};

/// A row near the first difference, in the columns that `Difference::context_columns` names.
struct ContextRow {
    RowKey key;
    std::vector<Both<std::string>> values;
};

enum class CauseKind : std::uint8_t {
    rounding_noise,
    divergence,
    tick_shift,
    zero_signs,
    nan,
    truncated,
    swapped_columns,
    negated_column,
    too_few_digits,
    hidden_state,
};

struct Cause {
    CauseKind kind;
    std::string text;            ///< A sentence.
    std::optional<RowKey> at{};  ///< Where it sets in, if that is not the first difference.
};

struct Difference {
    Both<std::string> names;
    Both<std::string> labels;  ///< The names if they are short, and otherwise A and B.
    std::string key_name;
    Both<Surplus> only_in;

    std::uint64_t shared_rows = 0;
    std::uint64_t shared_columns = 0;  ///< The keys too.
    std::uint64_t differing_rows = 0;
    std::uint64_t tolerated_cells = 0;
    double largest_tolerated = 0;

    std::vector<ColumnDifference> columns;  ///< In the order in which they first differ.
    std::vector<std::string> context_columns;
    std::vector<ContextRow> context;
    std::vector<Cause> causes;  ///< Only those that the evidence is clear on.

    [[nodiscard]] bool equal() const {
        const auto empty = [](const Surplus& surplus) {
            return surplus.columns.empty() && surplus.rows == 0;
        };
        return columns.empty() && empty(only_in[0]) && empty(only_in[1]);
    }

    /// Those of `columns` that differ in the first row that does.
    [[nodiscard]] std::span<const ColumnDifference> first_columns() const {
        std::size_t count = 0;
        while (count < columns.size() && columns[count].first == columns.front().first) {
            ++count;
        }
        return std::span(columns).first(count);
    }
};

/// More would not fit on one screen.
inline constexpr std::size_t screenful_of_columns = 8;

/// For people, in lines that end with LF.
std::string describe(const Difference& difference, std::size_t most_listed = screenful_of_columns);

/// Just the table of the first row that differs, of which there must be one.
std::string describe_first_row(const Difference& difference,
                               std::size_t most_listed = screenful_of_columns);

/// In a line, without its end: from where the traces differ, and by how much.
std::string summarise(const Difference& difference);

/// Three significant digits.
std::string roughly(double number);

}  // namespace ticktape
