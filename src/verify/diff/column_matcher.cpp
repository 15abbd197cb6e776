#include "verify/diff/column_matcher.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace ticktape {
namespace {

bool is_under(std::string_view name, std::string_view stem) {
    return name.size() > stem.size() && name[stem.size()] == '.' &&
           starts_with_ignoring_case(name, stem);
}

}  // namespace

bool ColumnMatch::is_selected_by(std::string_view pattern) const {
    return (index[0] != no_column && selects(pattern, names[0])) ||
           (index[1] != no_column && selects(pattern, names[1]));
}

ColumnMatcher::ColumnMatcher(Both<const FileColumns*> columns, std::vector<Rename> renames)
    : columns_(columns), renames_(std::move(renames)) {
    for (auto& [from, to] : renames_) {
        if (!(has_stem(0, from) && has_stem(1, to)) && has_stem(0, to) && has_stem(1, from)) {
            std::swap(from, to);
        }
    }
}

std::vector<std::size_t> ColumnMatcher::update() {
    std::vector<std::size_t> touched;
    for (std::size_t side = 0; side < 2; ++side) {
        std::vector<std::size_t> free;
        for (; seen_[side] < columns_[side]->size(); ++seen_[side]) {
            if ((*columns_[side])[seen_[side]].role != ColumnRole::key) {
                free.push_back(seen_[side]);
            }
        }
        for (const bool in_any_case : {false, true}) {
            std::erase_if(free, [&](std::size_t column) {
                const std::optional<std::size_t> match = complete(side, column, in_any_case);
                if (match) {
                    touched.push_back(*match);
                }
                return match.has_value();
            });
        }
        for (const std::size_t column : free) {
            touched.push_back(open(side, column));
        }
    }
    std::ranges::sort(touched);
    touched.erase(std::unique(touched.begin(), touched.end()), touched.end());
    return touched;
}

bool ColumnMatcher::has_stem(std::size_t side, std::string_view name) const {
    return has_name(side, name) ||
           std::ranges::any_of(columns_[side]->all(), [&](const FileColumn& column) {
               return is_under(column.name, name);
           });
}

bool ColumnMatcher::has_name(std::size_t side, std::string_view name) const {
    const std::span<const FileColumn> columns = columns_[side]->all();
    return find_named(columns, name) != nullptr;
}

/// The name that a column has in the second trace. One with a line end in it is no file's.
std::string ColumnMatcher::shared_name(std::size_t side, std::size_t column) const {
    const FileColumns& columns = *columns_[side];
    const FileColumn& own = columns[column];
    if (own.role == ColumnRole::entity) {
        return '\n' + std::to_string(std::ranges::find(columns.entities(), column) -
                                     columns.entities().begin());
    }
    if (side == 1) {
        return own.name;
    }
    for (const auto& [from, to] : renames_) {
        if (equal_ignoring_case(own.name, from) ||
            (is_under(own.name, from) && (own.whole || !has_name(0, from)))) {
            return to + own.name.substr(from.size());
        }
    }
    const bool is_displaced = std::ranges::any_of(renames_, [&](const Rename& rename) {
        return equal_ignoring_case(own.name, rename.to) && has_name(0, rename.from);
    });
    return is_displaced ? "\n\n" + own.name : own.name;
}

std::optional<std::size_t> ColumnMatcher::complete(std::size_t side, std::size_t column,
                                                   bool in_any_case) {
    const std::string name = shared_name(side, column);
    const auto [first, last] = waiting_[side].equal_range(to_lower(name));
    const auto found = std::find_if(
        first, last, [&](const auto& entry) { return in_any_case || entry.second.name == name; });
    if (found == last) {
        return std::nullopt;
    }
    const std::size_t match = found->second.match;
    waiting_[side].erase(found);
    matches_[match].index[side] = column;
    matches_[match].names[side] = (*columns_[side])[column].name;
    return match;
}

std::size_t ColumnMatcher::open(std::size_t side, std::size_t column) {
    const std::string name = shared_name(side, column);
    waiting_[1 - side].emplace(to_lower(name), Waiting{name, matches_.size()});
    ColumnMatch& match = matches_.emplace_back();
    match.index[side] = column;
    match.names[side] = (*columns_[side])[column].name;
    return matches_.size() - 1;
}

}  // namespace ticktape
