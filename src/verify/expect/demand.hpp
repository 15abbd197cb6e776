// One expectation of one column.

#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "table/column_source.hpp"
#include "table/watcher.hpp"
#include "verify/expect/bound.hpp"
#include "verify/expect/covered_ticks.hpp"

namespace ticktape {

/// How a cell falls short, in words for people.
struct Shortfall {
    std::string wanted;
    std::string actual;
};

/// Whether a column was asked for by its own name, or is one of many that a glob matches.
enum class Chosen : std::uint8_t { by_name, by_glob };

class Demand {
public:
    /// `expectation` must be valid, and outlive the demand. Throws Error if it makes no sense for
    /// the column. `entity` is an id or a glob in the expectation, or empty for all.
    Demand(const Expectation& expectation, Column column, Chosen chosen, std::string_view entity,
           const ColumnSource& source);

    /// Whether a glob such as `*` takes in the column. With no `equals`, it means the numbers.
    static bool suits_glob(const Expectation& expectation, const Column& column);

    [[nodiscard]] const Column& column() const { return column_; }

    [[nodiscard]] const CoveredTicks& ticks() const { return ticks_; }

    /// The tick that a run has to reach for all that it asks to be judged.
    [[nodiscard]] std::uint64_t needed_tick() const;

    /// Holds the column's present cell to the expectation.
    std::optional<Shortfall> judge(std::string_view entity);

    /// After the last row of a tick. An entity that is named equals nothing while it is not there.
    std::optional<Shortfall> end_tick();

    /// How far the present cell is within `min` and `max`. Infinite without those.
    [[nodiscard]] double margin() const;

    /// Whether it has met a cell that could have broken it.
    [[nodiscard]] bool was_tested() const { return was_tested_; }

private:
    void read_bounds();
    void require_narrow_margins() const;
    [[nodiscard]] bool covers_entity(std::string_view entity) const;
    [[nodiscard]] bool is_empty() const;
    std::optional<Shortfall> judge_cell();
    std::optional<Shortfall> judge_file_cell(std::string_view text);
    std::optional<Shortfall> judge_word(std::string_view word);
    std::optional<Shortfall> judge_value(const Value& value);
    [[nodiscard]] std::optional<std::string> unmet_wish(const Value& value) const;

    const Expectation& expectation_;
    Column column_;
    Chosen chosen_;
    CoveredTicks ticks_;
    std::optional<Bound> equals_;  ///< If the expectation's is a number.
    std::optional<Bound> min_;
    std::optional<Bound> max_;
    bool may_be_empty_ = true;  ///< Under a fixed header, only if the first row is.
    bool was_tested_ = false;
    std::optional<Value> previous_;

    using EntityValues = std::map<std::string, Value, std::less<>>;

    bool has_entities_;
    std::string_view entity_;
    bool has_cell_in_tick_ = false;
    EntityValues values_before_;  ///< In the last tick that was judged, for `max_change`.
    EntityValues values_now_;
};

}  // namespace ticktape
