#include "sim/model/leaf_columns.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>
#include <ticktape/wireworld/grid.hpp>

#include "base/spell.hpp"
#include "base/text.hpp"
#include "base/value.hpp"
#include "table/table_options.hpp"

namespace ticktape {
namespace {

/// This many elements of a vector have columns even if its field shows fewer. The extra columns are
/// hidden.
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
    // Most cells are floats or flags, so those are read directly.
    if (leaf.kind == LeafKind::real && leaf.size == sizeof(float)) {
        column.read = [real = static_cast<const float*>(leaf.address)] { return *real; };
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

namespace {

const Leaf* id_leaf(const Leaf& vector, std::string_view name) {
    const Leaf* const id = find_named(vector.list->element_leaves, name);
    if (id != nullptr && id->kind != LeafKind::signed_integer &&
        id->kind != LeafKind::unsigned_integer) {
        throw Error(fmt::format("{} is no integer, and cannot be an id",
                                quote(vector.name + '.' + id->name)),
                    "name another field");
    }
    return id;
}

/// The id that `choice` gives a vector's elements. It is nothing if `choice` does not name the
/// vector, and null if the elements are to go by their index.
std::optional<const Leaf*> chosen_id(const Leaf& vector, std::string_view choice) {
    if (equal_ignoring_case(choice, vector.name)) {
        return id_leaf(vector, vector.notes.id.empty() ? "id" : vector.notes.id);
    }
    if (starts_with_ignoring_case(choice, vector.name + '.')) {
        choice.remove_prefix(vector.name.size() + 1);
    }
    const Leaf* const id = choice.empty() ? nullptr : id_leaf(vector, choice);
    return id != nullptr ? std::optional(id) : std::nullopt;
}

/// A key to sort ids by. A signed and an unsigned id that are the same number have the same key.
std::pair<bool, std::uint64_t> rank_of(const Value& id) {
    return {to_double(id) >= 0, canonical_bits(id)};
}

}  // namespace

EntityRows::EntityRows(std::span<const Leaf> state, std::string_view choice) {
    bool is_choice_met = choice.empty();
    std::vector<std::string_view> names;
    for (const Leaf& leaf : state) {
        if (leaf.kind != LeafKind::list) {
            continue;
        }
        names.emplace_back(leaf.name);
        if (const std::optional<const Leaf*> id = chosen_id(leaf, choice)) {
            is_choice_met = true;
            vectors_.push_back({leaf, *id});
        } else if (!leaf.notes.id.empty()) {
            vectors_.push_back({leaf, id_leaf(leaf, leaf.notes.id)});
            if (vectors_.back().id == nullptr) {
                throw Error(fmt::format("the elements of {} have no field {}", quote(leaf.name),
                                        quote(leaf.notes.id)),
                            suggest(leaf.notes.id, names_of(leaf.list->element_leaves)));
            }
        }
    }
    if (!is_choice_met) {
        throw Error({"--entity"},
                    quote(choice) + " is no vector of the model, nor a field of one's elements",
                    names.empty()
                        ? "leave it out, since the model has no vector"
                        : fmt::format("name one with its id, as in {}.id", names.front()));
    }
}

std::optional<std::size_t> EntityRows::find(const Leaf& leaf) const {
    for (std::size_t vector = 0; vector < vectors_.size(); ++vector) {
        if (leaf.kind == LeafKind::list && vectors_[vector].leaf.address == leaf.address) {
            return vector;
        }
    }
    return std::nullopt;
}

void* EntityRows::locate(std::size_t vector, const Leaf& part) const {
    const auto& [leaf, id, shown] = vectors_[vector];
    // The vector may have shrunk since the row was shown.
    const bool is_there = shown && *shown < leaf.list->size(leaf.address);
    return is_there ? leaf.list->locate(leaf.address, *shown, part) : nullptr;
}

std::size_t EntityRows::gather() {
    elements_.clear();
    for (std::size_t vector = 0; vector < vectors_.size(); ++vector) {
        const auto& [leaf, id, shown] = vectors_[vector];
        for (std::size_t index = 0; index < leaf.list->size(leaf.address); ++index) {
            const Value value = id != nullptr
                                    ? id->read_at(leaf.list->locate(leaf.address, index, *id))
                                    : Value(std::uint64_t{index});
            elements_.push_back({value, vector, index});
        }
    }
    std::ranges::sort(elements_, {}, [](const Element& element) {
        return std::pair(rank_of(element.id), element.vector);
    });
    row_starts_.clear();
    for (std::size_t i = 0; i < elements_.size(); ++i) {
        const Element& element = elements_[i];
        if (i == 0 || rank_of(element.id) != rank_of(elements_[i - 1].id)) {
            row_starts_.push_back(i);
        } else if (element.vector == elements_[i - 1].vector) {
            throw Error(fmt::format("two elements of {} have the id {}",
                                    quote(vectors_[element.vector].leaf.name), spelled(element.id)),
                        "give each its own");
        }
    }
    row_starts_.push_back(elements_.size());
    return row_starts_.size();
}

std::string_view EntityRows::show(std::size_t row) {
    for (Vector& vector : vectors_) {
        vector.shown.reset();
    }
    if (row == 0) {
        shown_id_ = Absent{};
        return {};
    }
    for (std::size_t i = row_starts_[row - 1]; i < row_starts_[row]; ++i) {
        vectors_[elements_[i].vector].shown = elements_[i].index;
        shown_id_ = elements_[i].id;
    }
    return shown_name_ = spelled(shown_id_);
}

void EntityRows::add_id_column(std::vector<Column>& columns) const {
    if (std::ranges::none_of(columns, &Column::is_per_entity)) {
        return;
    }
    if (find_named(columns, entity_name) != nullptr) {
        throw Error("the model has entities, and a column named " + quote(entity_name),
                    "rename its field");
    }
    columns.insert(columns.begin(), {.name = std::string(entity_name),
                                     .meaning = "the id; empty in the row of the whole tick",
                                     .read = [this] { return shown_id_; },
                                     .hidden = false,
                                     .is_per_entity = true,
                                     .names_entity = true});
}

void EntityRows::keep_to_first_row(Column& column) const {
    if (!empty() && !column.is_per_entity) {
        column.read = [this, read = std::move(column.read)] {
            return std::holds_alternative<Absent>(shown_id_) ? read() : Value(Absent{});
        };
    }
}

}  // namespace ticktape
