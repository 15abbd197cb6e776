#include "table/column_set.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace ticktape {

ColumnSet::ColumnSet(std::vector<Column> columns) : columns_(std::move(columns)) {
    sorted_.reserve(columns_.size());
    for (const Column& column : columns_) {
        sorted_.push_back({to_lower(column.name), sorted_.size()});
    }
    std::ranges::stable_sort(sorted_, {}, &Entry::name);
}

std::optional<std::size_t> ColumnSet::find(std::string_view name) const {
    const std::span<const Entry> entries = starting_with(name);
    if (entries.empty() || entries.front().name.size() != name.size()) {
        return std::nullopt;
    }
    return entries.front().index;
}

std::vector<std::size_t> ColumnSet::matches(std::string_view pattern) const {
    std::vector<std::size_t> found;
    for (const Entry& entry : starting_with(pattern.substr(0, pattern.find_first_of("*?")))) {
        if (columns_[entry.index].needs_full_name ? equal_ignoring_case(pattern, entry.name)
                                                  : selects(pattern, entry.name)) {
            found.push_back(entry.index);
        }
    }
    std::ranges::sort(found);
    return found;
}

const Column* ColumnSet::repeated() const {
    const auto first = std::ranges::adjacent_find(sorted_, {}, &Entry::name);
    return first == sorted_.end() ? nullptr : &columns_[std::next(first)->index];
}

std::span<const ColumnSet::Entry> ColumnSet::starting_with(std::string_view prefix) const {
    const std::string lower = to_lower(prefix);
    const auto start_of = [&](const Entry& entry) {
        return std::string_view(entry.name).substr(0, lower.size());
    };
    const auto first =
        std::partition_point(sorted_.begin(), sorted_.end(),
                             [&](const Entry& entry) { return start_of(entry) < lower; });
    const auto last = std::partition_point(
        first, sorted_.end(), [&](const Entry& entry) { return start_of(entry) == lower; });
    return {first, last};
}

void add_time_column(std::vector<Column>& columns, std::function<Value()> read) {
    const auto is_own = [](const Column& column) { return selects(time_column_name, column.name); };
    if (std::ranges::none_of(columns, is_own)) {
        columns.push_back({.name = std::string(time_column_name),
                           .meaning = "seconds so far; no glob selects it",
                           .read = std::move(read),
                           .needs_full_name = true});
    }
}

ColumnPicker::ColumnPicker(const ColumnSet& columns, std::span<const std::size_t> left_out)
    : columns_(columns), taken_(columns.size()) {
    for (const std::size_t index : left_out) {
        taken_[index] = true;
    }
}

bool ColumnPicker::pick(std::string_view pattern) {
    const std::vector<std::size_t> matches = columns_.matches(pattern);
    for (const std::size_t index : matches) {
        if (!taken_[index]) {
            taken_[index] = true;
            picked_.push_back(index);
        }
    }
    return !matches.empty();
}

std::vector<Column> ColumnPicker::columns() const {
    std::vector<Column> picked;
    picked.reserve(picked_.size());
    for (const std::size_t index : picked_) {
        picked.push_back(columns_[index]);
    }
    return picked;
}

Error no_such_column(std::string_view pattern, const ColumnSet& columns,
                     std::string_view otherwise) {
    return {"no column matches " + quote(pattern),
            suggest(pattern, names_of(columns.all()), otherwise)};
}

}  // namespace ticktape
