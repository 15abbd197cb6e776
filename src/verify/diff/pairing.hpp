// The columns that are compared, and how each is.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "table/files/tick_reader.hpp"
#include "verify/diff/column_matcher.hpp"

namespace ticktape {

struct ColumnPair {
    std::string name;  ///< In the first trace, if that has it.
    Both<std::size_t>
        index;  ///< `no_column` for a trace that may yet gain it. Its cells are empty.
    Tolerance tolerance{};
    ColumnKind kind = ColumnKind::number;
    const Wrap* wrap = nullptr;
    bool names_entity = false;  ///< Then it is compared only until the traces show entities.

    [[nodiscard]] bool is_exact() const { return tolerance.exact() && wrap == nullptr; }
};

/// Applies the options' filters and tolerances to the columns of two traces, as those come.
class Pairing {
public:
    /// Both must outlive the pairing. Throws the `idle_option`, if the traces have
    /// fixed headers.
    Pairing(const Both<TickReader>& traces, const DiffOptions& options);

    /// Call it after reading. True if the pairs have changed. They only ever grow at their end.
    bool update() { return !matcher_.is_up_to_date() && take_new_columns(); }

    [[nodiscard]] std::span<const ColumnPair> pairs() const { return pairs_; }

    /// Among the pairs.
    [[nodiscard]] std::span<const Quadruple> quaternions() const { return quaternions_; }

    /// The names of those that a trace has, and the other cannot have.
    [[nodiscard]] std::vector<std::string> unpaired(std::size_t side) const;

    /// How many pairs have cells of their own that are no key's.
    [[nodiscard]] std::size_t count_values() const;

    /// The Error for an option that matches no column so far, or filters that leave none.
    [[nodiscard]] std::optional<Error> idle_option() const;

private:
    bool take_new_columns();
    [[nodiscard]] bool is_wanted(const ColumnMatch& match) const;
    [[nodiscard]] bool can_compare(const ColumnMatch& match) const;
    [[nodiscard]] ColumnPair pair_of(const ColumnMatch& match) const;
    [[nodiscard]] bool is_split(const Both<std::size_t>& index) const;
    [[nodiscard]] std::vector<Quadruple> quaternions_of(std::string_view pattern) const;
    [[nodiscard]] std::optional<Error> idle_pattern(std::string_view pattern,
                                                    const Location& where) const;
    [[nodiscard]] std::optional<Error> idle_rename(const Rename& rename) const;
    [[nodiscard]] std::optional<Error> idle_rotation() const;

    const Both<TickReader>& traces_;
    const DiffOptions& options_;
    ColumnMatcher matcher_;
    std::vector<std::optional<std::size_t>> pair_of_match_;
    std::vector<ColumnPair> pairs_;
    std::vector<Quadruple> quaternions_;
};

}  // namespace ticktape
