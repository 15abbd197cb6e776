// Which column of one trace goes with which of the other.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "table/files/file_columns.hpp"
#include "verify/diff/options.hpp"

namespace ticktape {

/// In place of the index of a column that a trace lacks.
inline constexpr std::size_t no_column = SIZE_MAX;

/// A column of either trace or of both.
struct ColumnMatch {
    Both<std::size_t> index{no_column, no_column};
    Both<std::string> names{};

    [[nodiscard]] bool is_in_both() const { return index[0] != no_column && index[1] != no_column; }

    /// The first trace that has it.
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

    /// Each keeps its place for good.
    [[nodiscard]] const std::vector<ColumnMatch>& matches() const { return matches_; }

    /// Whether a trace has that column, or any under it.
    [[nodiscard]] bool has_stem(std::size_t side, std::string_view name) const;

private:
    /// A match that has no column in one trace yet.
    struct Waiting {
        std::string name;  ///< That it would have there.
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
    Both<std::multimap<std::string, Waiting>>
        waiting_;  ///< For that trace, by names in lower case.
};

}  // namespace ticktape
