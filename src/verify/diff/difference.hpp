// What comparing two traces found.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "table/row_key.hpp"
#include "verify/diff/options.hpp"
#include "verify/diff/step_pairs.hpp"

namespace ticktape {

/// How far apart two cells are.
struct Gap {
    double distance = 0;                         ///< Infinite unless both are finite numbers.
    std::optional<Both<std::uint64_t>> steps{};  ///< Between reals: as binary32, and as binary64.

    [[nodiscard]] std::optional<std::uint64_t> ulps(bool binary64) const {
        if (!steps) {
            return std::nullopt;
        }
        return (*steps)[binary64 ? 1 : 0];
    }
};

struct CellDifference {
    std::string column;
    Both<std::string> values;
    Gap gap;
    double severity = 0;    ///< As a `Mismatch` has it.
    bool binary64 = false;  ///< What the ULPs are of, if not binary32.
};

struct ColumnDifference {
    std::string name;
    std::uint64_t rows = 0;
    RowKey first;  ///< The row with the largest error, in the first step that has one.
    CellDifference first_cell;
    RowKey largest_at;
    Gap largest;
    bool binary64 = false;  ///< What the ULPs are of, if not binary32.
};

/// The first row in which an entity differs, or the whole tick does.
struct FirstDifference {
    RowKey key;
    std::optional<std::size_t> only_in{};  ///< The trace that has the row, if the other lacks it.
    std::string column{};                  ///< If both have it, the column with the largest error.
    double severity = 0;                   ///< The severity of the largest error.
    Absence absence = Absence::of_row;
};

/// What one trace has and the other lacks.
struct Surplus {
    std::vector<std::string> columns;
    std::uint64_t rows = 0;
    RowKey first;             ///< The first of those rows.
    std::uint64_t ticks = 0;  ///< The ticks that the other has no row for.
    bool is_early = false;    ///< Whether some of those ticks come before the other's first.
};

/// A row near the first difference, in the columns that `Difference::context_columns` names.
struct ContextRow {
    Moment moment;
    Both<bool> present{};
    std::vector<Both<std::string>> values{};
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
    missing_entity,
    wrapped_angle,
    negated_quaternion,
    extra_step,
    step_order,
    shifted_ids,
    unnamed_entities,
    wall_clock,
};

struct Cause {
    CauseKind kind;
    std::string text;            ///< A sentence or two.
    std::optional<RowKey> at{};  ///< Where it sets in, if that is not the first difference.

    // Of a divergence that follows rounding noise.
    std::string column{};     ///< Where it shows; empty if a row is missing.
    bool is_gradual = false;  ///< Whether the noise grew into it.
};

struct Difference {
    Both<std::string> names;
    Both<std::string> labels;  ///< The names if they are short, and otherwise A and B.
    std::string key_name;
    bool has_entities = false;  ///< Or phases.
    bool has_phases = false;
    bool has_compound_key = false;  ///< Whether the entity was given as part of the key.
    bool is_shifted = false;        ///< Whether keys were moved.
    Both<Surplus> only_in;
    Both<std::optional<MomentSpan>> spans;  ///< Of each trace, as far as it was read.

    std::uint64_t shared_ticks = 0;
    std::uint64_t differing_ticks = 0;

    std::uint64_t shared_rows = 0;
    std::uint64_t differing_rows = 0;
    std::uint64_t shared_columns = 0;  ///< The keys too.
    std::uint64_t tolerated_cells = 0;
    double largest_tolerated = 0;

    /// The earliest first, and within a step those that are missing and then the largest errors.
    /// Ticks before one trace's first or after its last have none.
    std::vector<FirstDifference> first_differences;
    bool has_more_first_differences = false;  ///< Whether there were too many to keep.
    std::vector<CellDifference> first_cells;  ///< The earliest row's, largest error first.

    /// If the earliest difference may have begun in ticks that have no rows: the first of those.
    std::optional<std::uint64_t> skipped_from;

    std::vector<ColumnDifference> columns;  ///< In the order in which they first differ.

    /// The differences that came to light only when their column turned out to be binary64. They
    /// are part of `columns` too.
    std::vector<ColumnDifference> late_columns;

    std::vector<std::string> context_columns;
    std::vector<ContextRow> context;
    std::vector<Cause> causes;      ///< Only those that the evidence is clear on.
    std::vector<Warning> warnings;  ///< About what was not compared. They may repeat.

    /// Unless it is empty, a doubt keeps equal cells from making equal traces. It follows "but".
    std::string reservation;
    bool is_reservation_earlier = false;  ///< Whether other text differs before any cell does.

    /// The refusal of a last row that is cut short, if no difference comes before that.
    std::optional<Error> cut;

    /// Whether all cells agree.
    [[nodiscard]] bool equal() const {
        const auto empty = [](const Surplus& surplus) {
            return surplus.columns.empty() && surplus.rows == 0;
        };
        return columns.empty() && empty(only_in[0]) && empty(only_in[1]);
    }

    /// Such as "tick 5".
    [[nodiscard]] std::string when(const Moment& moment) const;

    /// Such as "tick 5", or "tick 5, phase wind".
    [[nodiscard]] std::string when(const RowKey& key) const;

    /// Such as "tick 5, entity 7".
    [[nodiscard]] std::string where(const RowKey& key) const;
};

/// More would not fit on one screen.
inline constexpr std::size_t screenful_of_columns = 8;

/// For people, in lines that end with LF.
std::string describe(const Difference& difference, std::size_t most_listed = screenful_of_columns);

/// A line for each likely cause.
std::string describe_causes(const Difference& difference);

/// Just the earliest difference, of which there must be one.
std::string describe_first_row(const Difference& difference,
                               std::size_t most_listed = screenful_of_columns);

/// In a line, without its end: from where the traces differ, and by how much.
std::string summarise(const Difference& difference);

/// Such as "pos.x", or "pos.x of entity 7".
std::string column_of_entity(std::string_view column, std::string_view entity);

/// Three significant digits.
std::string roughly(double number);

}  // namespace ticktape
