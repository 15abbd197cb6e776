#include "table/formats/log_rows.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/limits.hpp"

namespace ticktape {

NameTree::Path NameTree::element(Path array, std::uint32_t index) {
    while (nodes_[array].elements.size() <= index) {
        const Path added = child(array, std::to_string(nodes_[array].elements.size()));
        nodes_[array].elements.push_back(added);
    }
    return nodes_[array].elements[index];
}

NameTree::Path NameTree::moved(Path path, Path from, Path to) {
    if (path == from) {
        return to;
    }
    const Path parent = moved(nodes_[path].parent, from, to);
    return member(parent, nodes_[path].name);
}

NameTree::Path NameTree::repeated(Path path, std::uint32_t count) {
    return member(nodes_[path].parent, fmt::format("{}#{}", nodes_[path].name, count));
}

std::string NameTree::full_name(Path path) const {
    std::string name(nodes_[path].name);
    for (Path outer = nodes_[path].parent; outer != root; outer = nodes_[outer].parent) {
        name.insert(0, 1, '.').insert(0, nodes_[outer].name);
    }
    return name;
}

NameTree::Path NameTree::learn(Path parent, std::string_view name) {
    const Path found = child(parent, name);
    return nodes_[last_].next = found;
}

NameTree::Path NameTree::child(Path parent, std::string_view name) {
    if (const auto known = children_.find({parent, name}); known != children_.end()) {
        return known->second;
    }
    count_name(name.size());
    const auto added = static_cast<Path>(nodes_.size());
    nodes_.push_back({names_.emplace_back(name), parent});
    children_.emplace(std::pair(parent, nodes_.back().name), added);
    return added;
}

std::uint32_t NameTree::add_column(Path path) {
    const std::string name = full_name(path);
    count_name(name.size());
    return nodes_[path].column = header_.column_of(name);
}

void NameTree::count_name(std::size_t bytes) {
    // Objects and arrays have paths too, and no column.
    constexpr std::size_t most_paths = 4 * limits::csv_columns;
    name_bytes_ += bytes;
    if (nodes_.size() >= most_paths || name_bytes_ > limits::line_bytes) {
        throw Error(fmt::format("the names are past the limit of {} columns, or {} MiB",
                                limits::csv_columns, limits::line_bytes / limits::mebibyte),
                    "log things that come and go as entities, each with an id");
    }
}

void LogRows::clear(std::uint64_t line) {
    line_ = line;
    if (!pages_.empty()) {
        pages_.resize(1);
        pages_.front().clear();
    }
    kept_bytes_ = 0;
    loose_.clear();
    owned_.clear();
    parts_.clear();
    between_.clear();
}

std::string_view LogRows::keep(std::string_view text) {
    constexpr std::size_t page_bytes = std::size_t{1} << 16;
    if (pages_.empty() || pages_.back().size() + text.size() > pages_.back().capacity()) {
        kept_bytes_ += std::max(page_bytes, text.size());
        if (kept_bytes_ + (loose_.size() + owned_.size() + between_.size()) * sizeof(Item) >
            limits::held_row_bytes) {
            throw too_many_rows();
        }
        pages_.emplace_back().reserve(std::max(page_bytes, text.size()));
    }
    const std::string& page = pages_.back().append(text);
    return std::string_view(page).substr(page.size() - text.size());
}

void LogRows::make_part(const Stretch& stretch) {
    const std::string_view id = stretch.id ? loose_[*stretch.id].text : "";
    const std::string_view phase = stretch.phase ? loose_[*stretch.phase].text : "";
    for (Part& inner : std::span(parts_).subspan(stretch.parts)) {
        inner.id.insert(0, id.empty() || inner.id.empty() ? 0 : 1, '/').insert(0, id);
        inner.phase = inner.phase.empty() ? phase : inner.phase;
    }
    bool has_values = false;
    for (std::size_t index = stretch.loose; index < loose_.size(); ++index) {
        if (index != stretch.id && index != stretch.phase) {
            owned_.push_back(loose_[index]);
            has_values = has_values || loose_[index].is_value();
        }
    }
    // A part that has nothing else keeps its name as a cell, to show which list it is in.
    if (!has_values) {
        owned_.push_back(loose_[stretch.id ? *stretch.id : *stretch.phase]);
    }
    parts_.push_back({std::string(id), phase, owned_.size()});
    loose_.resize(stretch.loose);
}

void LogRows::move(const Stretch& stretch, Path from, Path to) {
    for (const std::span<Item> items :
         {std::span(loose_).subspan(stretch.loose), std::span(owned_).subspan(stretch.owned)}) {
        for (Item& item : items) {
            item.path = names_.moved(item.path, from, to);
        }
    }
}

FileRow LogRows::row(std::size_t index) {
    if (index > parts_.size()) {
        return {.is_part = true, .other = between_};
    }
    FileRow row{.is_part = index > 0};
    std::span<const Item> items = loose_;
    if (index > 0) {
        const std::size_t first = index > 1 ? parts_[index - 2].end : 0;
        const Part& part = parts_[index - 1];
        items = std::span(owned_).subspan(first, part.end - first);
        row.id = part.id;
        row.phase = part.phase;
    }
    ++row_;
    other_.clear();
    cells_.resize(items.size());
    auto cell = cells_.begin();
    for (const Item& item : items) {
        if (item.kind == Kind::other) {
            other_.push_back({item.text, line_ + item.path});
            continue;
        }
        // An empty value fills no cell, so nothing but this would compare its name.
        if (item.text.empty()) {
            const std::string_view value = item.is_value() ? "=" : "=[]";
            other_.push_back({keep(names_.full_name(item.path).append(value)), line_});
        }
        if (item.is_value()) {
            *cell++ = {numbers_repeats_ ? unused_column(item.path) : names_.column(item.path),
                       item.kind == Kind::quoted, item.text};
        }
    }
    row.cells = {cells_.begin(), cell};
    row.other = other_;
    return row;
}

std::uint32_t LogRows::unused_column(Path path) {
    const std::uint32_t column = names_.column(path);
    if (uses_.size() <= column) {
        uses_.resize(column + 1);
    }
    Use& use = uses_[column];
    use.count = std::exchange(use.row, row_) == row_ ? use.count + 1 : 1;
    return use.count == 1 ? column : names_.column(names_.repeated(path, use.count));
}

}  // namespace ticktape
