// Which column of one trace goes with which of the other, and how each pair is compared.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "table/files/tick_reader.hpp"
#include "verify/diff/options.hpp"

namespace ticktape {

/// In place of the index of a column that a trace lacks.
inline constexpr std::size_t no_column = SIZE_MAX;

/// A column of either trace or of both.
struct ColumnMatch {
    Both<std::size_t> index{no_column, no_column};
    Both<std::string> names{};
    ColumnKind kind = ColumnKind::number;
    bool names_entity = false;  ///< Or the phase.

    [[nodiscard]] bool is_in_both() const { return index[0] != no_column && index[1] != no_column; }

    /// The first trace that has the column.
    [[nodiscard]] std::size_t side() const { return index[0] != no_column ? 0 : 1; }

    [[nodiscard]] bool is_selected_by(std::string_view pattern) const;
};

/// Joins renamed columns, then equal names, then names that differ only in letter case. It leaves
/// out the key. A column that one trace gains late is joined then.
class ColumnMatcher {
public:
    /// The columns must outlive the matcher.
    ColumnMatcher(Both<const FileColumns*> columns, std::vector<Rename> renames);

    /// Takes in the columns that are new, and returns the matches that they have made or completed.
    std::vector<std::size_t> update();

    [[nodiscard]] bool is_up_to_date() const {
        return seen_[0] == columns_[0]->size() && seen_[1] == columns_[1]->size();
    }

    /// Each match keeps its place for good.
    [[nodiscard]] const std::vector<ColumnMatch>& matches() const { return matches_; }

    /// Whether a trace has that column, or any under it.
    [[nodiscard]] bool has_stem(std::size_t side, std::string_view name) const;

private:
    /// A match that has no column in one trace yet.
    struct Waiting {
        std::string name;  ///< The name that the column would have in that trace.
        std::size_t match;
    };

    [[nodiscard]] std::string shared_name(std::size_t side, std::size_t column) const;
    [[nodiscard]] bool has_name(std::size_t side, std::string_view name) const;
    std::optional<std::size_t> complete(std::size_t side, std::size_t column, bool in_any_case);
    std::size_t open(std::size_t side, std::size_t column);

    Both<const FileColumns*> columns_;
    std::vector<Rename> renames_;  ///< From the first trace's name to the second's.
    Both<std::size_t> seen_{};
    std::vector<ColumnMatch> matches_;
    Both<std::multimap<std::string, Waiting>> waiting_;  ///< By names in lower case.
};

/// A match whose cells are compared.
struct ColumnPair {
    std::string name;         ///< In the first trace, if that has it.
    std::size_t match = 0;    ///< An index among the matches.
    Both<std::size_t> index;  ///< `no_column` for a trace that may yet gain it.
    Tolerance tolerance{};
    ColumnKind kind = ColumnKind::number;
    const Wrap* wrap = nullptr;
    bool is_checksum = false;  ///< Whether the distance of two integers means nothing.

    [[nodiscard]] bool is_exact() const { return tolerance.exact() && wrap == nullptr; }
};

/// Applies the options' filters and tolerances to the columns of two traces, as those come.
class Pairing {
public:
    /// `traces` and `options` must outlive the pairing. Throws the `idle_option` if the traces have
    /// fixed headers.
    Pairing(const Both<TickReader>& traces, const DiffOptions& options);

    /// Call it after reading. Matches and pairs only ever grow at their end.
    void update() {
        if (!matcher_.is_up_to_date()) {
            take_new_columns();
        }
    }

    [[nodiscard]] std::span<const ColumnMatch> matches() const { return matcher_.matches(); }
    [[nodiscard]] std::span<const ColumnPair> pairs() const { return pairs_; }

    /// For each column of a trace, its index among the pairs, or `no_column`.
    [[nodiscard]] std::span<const std::size_t> pairs_by_column(std::size_t side) const {
        return pairs_by_column_[side];
    }

    /// Each has four indexes among the pairs.
    [[nodiscard]] std::span<const Quadruple> quaternions() const { return quaternions_; }

    /// The names of the columns that a trace has, and the other cannot have.
    [[nodiscard]] std::vector<std::string> unpaired(std::size_t side) const;

    /// How many pairs have cells of their own, and not only in their parts.
    [[nodiscard]] std::size_t count_values() const;

    /// The Error for an option that matches no column so far, or filters that leave none.
    [[nodiscard]] std::optional<Error> idle_option() const;

private:
    void take_new_columns();
    [[nodiscard]] bool is_wanted(const ColumnMatch& match) const;
    [[nodiscard]] bool may_be_in_both(const ColumnMatch& match) const;
    [[nodiscard]] bool can_compare(const ColumnMatch& match) const;
    [[nodiscard]] ColumnPair pair_of(std::size_t index) const;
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
    Both<std::vector<std::size_t>> pairs_by_column_;
    std::vector<Quadruple> quaternions_;
};

}  // namespace ticktape
