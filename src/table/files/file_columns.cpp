#include "table/files/file_columns.hpp"

#include <algorithm>
#include <array>
#include <set>

#include <fmt/format.h>

#include "base/text.hpp"

namespace ticktape {
namespace {

/// A file does not declare its columns' kinds, so this is the one place that infers one from a
/// name.
bool names_a_digest(std::string_view name) {
    constexpr std::array endings = {"hash", "chain", "checksum", "crc", "crc32", "digest"};
    return std::ranges::any_of(
        endings, [lower = to_lower(name)](const char* ending) { return lower.ends_with(ending); });
}

}  // namespace

bool names_an_id(std::string_view name) {
    constexpr std::array words = {"id",   "uid",   "eid",    "nid",  "uuid",
                                  "guid", "netid", "handle", "name", "entity"};
    const std::string lower = to_lower(name);
    return std::ranges::count(words, lower) > 0 || name.ends_with("Id") || name.ends_with("ID") ||
           lower.ends_with("_id");
}

std::string_view name_in_list(std::string_view column) {
    const std::vector<std::string_view> names = split(column, '.');
    const std::string_view last = names.back();
    if (const std::size_t mark = last.find('#'); mark != std::string_view::npos) {
        return last.substr(0, mark);
    }
    const auto is_index = [](std::string_view name) {
        return !name.empty() && std::ranges::all_of(name, is_digit);
    };
    return std::any_of(names.begin(), names.end() - 1, is_index) ? last : std::string_view();
}

Error named_twice(const FileColumn& column, const Location& where) {
    return {where, fmt::format("the row has {} twice", quote(column.name)), "rename or remove one"};
}

FileColumns::FileColumns(const TableOptions& options)
    : options_(options), entity_names_(options.key.begin() + 1, options.key.end()) {
    if (!options.entity.empty() || entity_names_.empty()) {
        entity_names_.push_back(options.entity.empty() ? std::string(entity_name) : options.entity);
    }
    entities_.resize(entity_names_.size());
    if (options.by_row) {
        // The file may have a column of this name too, so it is filed under one that none can have.
        key_ = names_.column_of("\n");
        columns_.push_back({options.key_name(), ColumnRole::key});
    }
}

std::vector<std::uint32_t> FileColumns::filled_by(const TickRows& tick, std::size_t first,
                                                  std::size_t end) const {
    std::set<std::uint32_t> filled;
    tick.visit_records(first, end, [&](std::uint32_t column, std::string_view /*text*/) {
        if (columns_[column].role == ColumnRole::value) {
            filled.insert(column);
        }
    });
    return {filled.begin(), filled.end()};
}

bool FileColumns::reader_has(std::string_view name) const {
    const std::optional<std::uint32_t> column = names_.find(name);
    return column && !columns_[*column].whole;
}

std::uint32_t FileColumns::part_of(std::uint32_t whole, std::string_view part) {
    const std::size_t count = columns_.size();
    const std::uint32_t column = add(fmt::format("{}.{}", columns_[whole].name, part));
    if (column == count) {
        columns_[column].whole = whole;
    }
    return column;
}

std::uint32_t FileColumns::id_column() {
    if (!entities_.back()) {
        give_role(add(entity_names_.back()));
    }
    return *entities_.back();
}

std::uint32_t FileColumns::phase_column() {
    if (!phase_) {
        give_role(add(options_.phase.empty() ? phase_name : options_.phase));
    }
    return *phase_;
}

void FileColumns::add_from(const std::vector<std::string>& header) {
    const std::size_t first = from_reader_.size();
    for (std::size_t column = first; column < header.size(); ++column) {
        from_reader_.push_back(add(header[column]));
        give_role(from_reader_.back());
    }
    // Of two traces, one may have the usual name and the other the one that is given.
    if (first == 0 && !entities_.back() && options_.key.size() == 1) {
        const FileColumn* const usual = find_named(columns_, entity_name);
        if (usual != nullptr && usual->role == ColumnRole::value) {
            take_as_entity(static_cast<std::uint32_t>(usual - columns_.data()),
                           entities_.size() - 1);
        }
    }
}

std::uint32_t FileColumns::add(std::string_view name) {
    const std::uint32_t column = names_.column_of(name);
    if (column == columns_.size()) {
        columns_.push_back({std::string(name), ColumnRole::value,
                            names_a_digest(name) ? ColumnKind::digest : ColumnKind::number});
    }
    return column;
}

void FileColumns::give_role(std::uint32_t index) {
    FileColumn& column = columns_[index];
    if (!key_ && options_.is_key(column.name)) {
        key_ = index;
        column.role = ColumnRole::key;
    } else if (!phase_ && options_.is_phase(column.name)) {
        phase_ = index;
        column.role = ColumnRole::phase;
    } else if (column.name == other_lines_name) {
        has_other_lines_ = true;
        column.role = ColumnRole::other_lines;
    }
    for (std::size_t i = 0; i < entities_.size() && column.role == ColumnRole::value; ++i) {
        if (!entities_[i] && options_.is_called(column.name, entity_names_[i])) {
            take_as_entity(index, i);
        }
    }
}

void FileColumns::take_as_entity(std::uint32_t index, std::size_t part) {
    entities_[part] = index;
    columns_[index].role = ColumnRole::entity;
    has_entities_ = true;
}

}  // namespace ticktape
