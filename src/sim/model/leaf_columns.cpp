#include "sim/model/leaf_columns.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <ticktape/wireworld/grid.hpp>

namespace ticktape {
namespace {

/// Elements of a vector that have columns even if its field shows fewer. They are hidden.
constexpr std::size_t addressable_elements = 16;

ColumnKind column_kind_of(const LeafInfo& leaf) {
    return leaf.kind == LeafKind::flag ? ColumnKind::flag : ColumnKind::number;
}

Column column_of_number(const Leaf& leaf) {
    Column column{.name = leaf.name,
                  .meaning = leaf.notes.meaning,
                  .read = nullptr,
                  .hidden = leaf.notes.hidden,
                  .kind = column_kind_of(leaf)};
    // Most cells are floats or flags, so those get a short way.
    if (leaf.kind == LeafKind::real && leaf.size == sizeof(float)) {
        column.binary32 = static_cast<const float*>(leaf.address);
        column.read = [real = column.binary32] { return *real; };
    } else if (leaf.kind == LeafKind::flag) {
        column.read = [byte = static_cast<const unsigned char*>(leaf.address)] {
            return std::uint64_t{*byte};
        };
    } else {
        column.read = [leaf] { return leaf.read(); };
    }
    return column;
}

bool has_reals(const LeafInfo& leaf) {
    if (leaf.list == nullptr) {
        return leaf.kind == LeafKind::real;
    }
    return std::ranges::any_of(leaf.list->element_leaves, has_reals);
}

/// The largest magnitude among the reals in a leaf at `address`; NaN if one of them is.
double largest_real(const LeafInfo& leaf, void* address) {
    if (leaf.list == nullptr) {
        return leaf.kind == LeafKind::real ? std::abs(to_double(leaf.read_at(address))) : 0;
    }
    double largest = 0;
    for (std::size_t i = 0; i < leaf.list->size(address); ++i) {
        for (const Leaf& part : leaf.list->element_leaves) {
            const double size = largest_real(part, leaf.list->locate(address, i, part));
            if (size > largest || std::isnan(size)) {
                largest = size;
            }
        }
    }
    return largest;
}

}  // namespace

LeafColumns::LeafColumns(std::span<const Leaf> leaves, const EntityRows* entities)
    : entities_(entities) {
    constexpr std::size_t usual_extras = 8;
    columns_.reserve(leaves.size() + usual_extras);
    bool has_grid = false;
    for (const Leaf& leaf : leaves) {
        if (leaf.is_number()) {
            columns_.push_back(column_of_number(leaf));
            continue;
        }
        // The counts of a model's own grid go by their bare names.
        const bool is_first_grid = leaf.kind == LeafKind::grid && !std::exchange(has_grid, true);
        add({leaves_.emplace_back(leaf), is_first_grid ? "" : leaf.name, leaf.notes.hidden,
             [address = leaf.address] { return address; }});
    }
}

void LeafColumns::grow() {
    // NOLINTNEXTLINE(modernize-loop-convert): an element may add vectors of its own.
    for (std::size_t i = 0; i < vectors_.size(); ++i) {
        Vector& vector = vectors_[i];
        const void* const address = vector.place.locate();
        while (address != nullptr && vector.covered < vector.place.leaf.list->size(address)) {
            add_element(vector);
        }
    }
}

template <class Read>
Column& LeafColumns::add_column(const Place& place, std::string_view part, std::string_view meaning,
                                const Read& read_at) {
    const auto read = [locate = place.locate, read_at] {
        void* const address = locate();  // NOLINT(misc-const-correctness): some readers need it.
        return address != nullptr ? Value(read_at(address)) : Value(Absent{});
    };
    return columns_.emplace_back(Column{.name = detail::join_path(place.name, part),
                                        .meaning = meaning,
                                        .read = read,
                                        .hidden = place.hidden,
                                        .is_per_entity = place.is_per_entity});
}

void LeafColumns::add(const Place& place) {
    const Leaf& leaf = place.leaf;
    if (leaf.kind == LeafKind::grid) {
        add_grid(place);
    } else if (leaf.kind == LeafKind::list) {
        add_vector(place);
    } else {
        // A number in an element is a leaf of its `ListType`, which lasts for good.
        const auto read = [&leaf](const void* address) { return leaf.read_at(address); };
        add_column(place, "", leaf.notes.meaning, read).kind = column_kind_of(leaf);
    }
}

void LeafColumns::add_grid(const Place& place) {
    for (const auto& [part, state] :
         {std::pair{"heads", Cell::head}, {"tails", Cell::tail}, {"conductors", Cell::conductor}}) {
        add_column(place, part, "cells in that state", [cell = state](const void* grid) {
            return static_cast<const Grid*>(grid)->count(cell);
        });
    }
}

void LeafColumns::add_vector(const Place& place) {
    const Leaf& leaf = place.leaf;
    add_column(place, "count", "elements", [list = leaf.list](const void* address) {
        return std::uint64_t{list->size(address)};
    });
    if (const auto of_entities = entities_ != nullptr ? entities_->find(leaf) : std::nullopt) {
        add_entities(place, *of_entities);
    } else {
        Vector& vector = vectors_.emplace_back(Vector{place});
        while (vector.covered < std::max<std::size_t>(leaf.notes.shown, addressable_elements)) {
            add_element(vector);
        }
    }
    if (has_reals(leaf)) {
        const auto read = [leaf](void* address) { return largest_real(leaf, address); };
        add_column(place, "largest", "the largest magnitude of a real in any element", read)
            .hidden = true;
    }
}

void LeafColumns::add_entities(const Place& place, std::size_t vector) {
    const std::vector<Leaf>& parts = place.leaf.list->element_leaves;
    for (const Leaf& part : parts) {
        const bool repeats_id = &part == entities_->id_of(vector) && parts.size() > 1;
        const auto locate = [entities = entities_, vector, &part] {
            return entities->locate(vector, part);
        };
        add({part, detail::join_path(place.name, part.name),
             place.hidden || part.notes.hidden || repeats_id, locate, true});
    }
}

void LeafColumns::add_element(Vector& vector) {
    const Place& whole = vector.place;
    const std::size_t index = vector.covered++;
    const std::string name = whole.name + '.' + std::to_string(index);
    const bool hidden = whole.hidden || index >= whole.leaf.notes.shown;
    for (const Leaf& part : whole.leaf.list->element_leaves) {
        const auto locate = [locate_vector = whole.locate, list = whole.leaf.list, index,
                             &part]() -> void* {
            void* const address = locate_vector();
            const bool is_there = address != nullptr && index < list->size(address);
            return is_there ? list->locate(address, index, part) : nullptr;
        };
        add({part, detail::join_path(name, part.name), hidden || part.notes.hidden, locate,
             whole.is_per_entity});
    }
}

std::vector<Column> columns_of(std::span<const Leaf> leaves) {
    return LeafColumns(leaves).take();
}

std::vector<Column> default_columns(std::vector<Column> columns) {
    std::erase_if(columns, std::mem_fn(&Column::hidden));
    return columns;
}

}  // namespace ticktape
