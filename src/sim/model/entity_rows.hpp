// The elements of a state's vectors as entities, with a row for each.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <ticktape/model/column.hpp>

namespace ticktape {

/// Row 0 is that of the whole tick. Elements of different vectors that have one id share a row.
class EntityRows {
public:
    /// It takes the vectors whose fields name an id, and those that `choice` names: as `bodies.id`,
    /// as `id` for all that have one, or as `bodies` to go by an `id` or else the index. The object
    /// that the leaves are of must outlive it. Throws Error.
    EntityRows(std::span<const Leaf> state, std::string_view choice);
    EntityRows(const EntityRows&) = delete;  // Columns read from it.
    EntityRows& operator=(const EntityRows&) = delete;

    /// Whether there is no such vector.
    [[nodiscard]] bool empty() const { return vectors_.empty(); }

    /// Which of its vectors a leaf of the state is.
    [[nodiscard]] std::optional<std::size_t> find(const Leaf& leaf) const;

    /// That vector's leaf for the id, or null.
    [[nodiscard]] const Leaf* id_of(std::size_t vector) const { return vectors_[vector].id; }

    /// The address of `part` in that vector's element for the row that is shown, or null.
    [[nodiscard]] void* locate(std::size_t vector, const Leaf& part) const;

    /// Finds the rows of the present state, and counts them. Throws Error if an id is repeated.
    std::size_t gather();

    /// Returns its entity, until the next call.
    std::string_view show(std::size_t row);

    /// Puts a column of ids first if any of `columns` is of entities.
    void add_id_column(std::vector<Column>& columns) const;

    /// Leaves a column that is not of entities empty in their rows.
    void keep_to_first_row(Column& column) const;

private:
    struct Vector {
        Leaf leaf;
        const Leaf* id;                      ///< Null for the index.
        std::optional<std::size_t> shown{};  ///< The element.
    };

    struct Element {
        Value id;
        std::size_t vector;
        std::size_t index;
    };

    std::vector<Vector> vectors_;
    std::vector<Element> elements_;        ///< By id.
    std::vector<std::size_t> row_starts_;  ///< Among those, from row 1 on, and then their count.
    Value shown_id_ = Absent{};
    std::string shown_name_;
};

}  // namespace ticktape
