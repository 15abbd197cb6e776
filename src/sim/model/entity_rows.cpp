#include "sim/model/entity_rows.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/spell.hpp"
#include "base/text.hpp"
#include "table/table_options.hpp"

namespace ticktape {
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

/// Nothing if `choice` does not name the vector, and null if it is to go by the index.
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

/// Signed and unsigned ids that are one number have one rank.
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
    // The state may have moved on since.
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
