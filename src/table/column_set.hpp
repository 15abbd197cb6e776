// Finding columns by their names.

#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <ticktape/error.hpp>
#include <ticktape/table/column.hpp>

namespace ticktape {

/// The name of the column that numbers the rows of a run.
inline constexpr std::string_view tick_name = "tick";

/// The column that numbers the rows of a run. It reads from `tick`.
inline Column tick_column(const std::uint64_t& tick) {
    return {std::string(tick_name), "0 is the state before any input", [&tick] { return tick; },
            false};
}

inline constexpr std::string_view time_column_name = "time";

/// The column by which a golden covers the ticks between its rows. No other trace has to have it.
inline constexpr std::string_view skipped_hash_name = "skipped_hash";

/// The name of the column that shows an invariant. It may be a glob.
inline std::string invariant_column_name(std::string_view invariant) {
    return "invariant." + std::string(invariant);
}

/// Columns in their order, with an index, so that a search by name does not visit them all.
class ColumnSet {
public:
    ColumnSet() = default;
    explicit ColumnSet(std::vector<Column> columns);

    [[nodiscard]] std::span<const Column> all() const { return columns_; }
    [[nodiscard]] std::size_t size() const { return columns_.size(); }
    [[nodiscard]] const Column& operator[](std::size_t index) const { return columns_[index]; }

    /// The first column of that name in any letter case.
    [[nodiscard]] std::optional<std::size_t> find(std::string_view name) const;

    /// The columns that a name or glob selects, in their order.
    [[nodiscard]] std::vector<std::size_t> matches(std::string_view pattern) const;

    /// A column whose name an earlier one has in any letter case, or null.
    [[nodiscard]] const Column* repeated() const;

private:
    struct Entry {
        std::string name;  ///< In lower case.
        std::size_t index = 0;
    };

    /// The entries whose names start with `prefix` in any letter case.
    [[nodiscard]] std::span<const Entry> starting_with(std::string_view prefix) const;

    std::vector<Column> columns_;
    std::vector<Entry> sorted_;
};

/// Adds the column of the seconds so far, unless its name already selects one of `columns`.
void add_time_column(std::vector<Column>& columns, std::function<Value()> read);

/// Gathers what a list of patterns selects: in the list's order, and each column once.
class ColumnPicker {
public:
    /// `columns` must outlive the picker. Those in `left_out` can match, but are not picked.
    explicit ColumnPicker(const ColumnSet& columns, std::span<const std::size_t> left_out = {});

    /// False if the name or glob matches nothing at all.
    bool pick(std::string_view pattern);

    [[nodiscard]] const std::vector<std::size_t>& indexes() const { return picked_; }
    [[nodiscard]] std::vector<Column> columns() const;

private:
    const ColumnSet& columns_;
    std::vector<bool> taken_;
    std::vector<std::size_t> picked_;
};

/// Says that `pattern` matches none of `columns`. `otherwise` is the remedy if no name is near.
Error no_such_column(std::string_view pattern, const ColumnSet& columns,
                     std::string_view otherwise);

}  // namespace ticktape
