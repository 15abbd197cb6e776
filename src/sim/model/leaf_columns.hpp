// The columns and rows that a state's fields give a trace, also where its vectors grow and shrink.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/model/simulation.hpp"

namespace ticktape {

/// The elements of a state's vectors as entities, with a row for each.
///
/// Row 0 is that of the whole tick. Elements of different vectors that have one id share a row.
class EntityRows {
public:
    /// The entities are the elements of the vectors whose fields name an id, and of the vectors
    /// that `choice` names: as `bodies.id`, as `id` for all that have one, or as `bodies` to go by
    /// an `id` or else the index. The state must outlive this object. Throws Error.
    EntityRows(std::span<const Leaf> state, std::string_view choice);
    EntityRows(const EntityRows&) = delete;  // Columns point to this object.
    EntityRows& operator=(const EntityRows&) = delete;

    /// Whether no vector has entities.
    [[nodiscard]] bool empty() const { return vectors_.empty(); }

    /// The number of `leaf` among the vectors of entities, if it is one of them.
    [[nodiscard]] std::optional<std::size_t> find(const Leaf& leaf) const;

    /// The leaf that is the id in that vector's elements; null if they go by their index.
    [[nodiscard]] const Leaf* id_of(std::size_t vector) const { return vectors_[vector].id; }

    /// The address of `part` in that vector's element for the row that is shown, or null.
    [[nodiscard]] void* locate(std::size_t vector, const Leaf& part) const;

    /// Finds the rows of the present state, and counts them. Throws Error if an id is repeated.
    std::size_t gather();

    /// Makes the columns show that row, and returns its entity. The text is valid until the next
    /// call.
    std::string_view show(std::size_t row);

    /// Puts a column of ids first if any of `columns` is of entities.
    void add_id_column(std::vector<Column>& columns) const;

    /// Makes a column of the whole tick empty in the rows of entities.
    void keep_to_first_row(Column& column) const;

private:
    struct Vector {
        Leaf leaf;
        const Leaf* id;                      ///< Null if the elements go by their index.
        std::optional<std::size_t> shown{};  ///< The element in the row that is shown.
    };

    struct Element {
        Value id;
        std::size_t vector;
        std::size_t index;
    };

    std::vector<Vector> vectors_;
    std::vector<Element> elements_;  ///< The elements of all vectors, sorted by id.
    /// Where each row from 1 on starts in `elements_`, and then the number of elements.
    std::vector<std::size_t> row_starts_;
    Value shown_id_ = Absent{};
    std::string shown_name_;
};

class LeafColumns {
public:
    /// The state and `entities` must outlive the columns. A vector of entities gets one column for
    /// each field, and none for each element.
    explicit LeafColumns(std::span<const Leaf> leaves, const EntityRows* entities = nullptr);

    /// The columns that have been made since the last call. The first call gives a column for each
    /// number, the counts of a grid, and for a vector `NAME.count`, `NAME.largest` if it has reals,
    /// and its first elements.
    std::vector<Column> take() { return std::exchange(columns_, {}); }

    /// Makes hidden columns for each element that has none yet.
    void grow();

private:
    /// Finds an element's bytes, which move as its vector grows; null if it is not there.
    using Locator = std::function<void*()>;

    /// One leaf of the state, or of an element of a vector.
    struct Place {
        const Leaf& leaf;
        std::string name;
        bool hidden = false;
        Locator locate;
        bool is_per_entity = false;
    };

    struct Vector {
        Place place;
        std::size_t covered = 0;  ///< Elements that have columns.
    };

    void add(const Place& place);
    void add_grid(const Place& place);
    void add_vector(const Place& place);
    void add_entities(const Place& place, std::size_t vector);
    void add_element(Vector& vector);
    template <class Read>
    Column& add_column(const Place& place, std::string_view part, std::string_view meaning,
                       const Read& read_at);

    const EntityRows* entities_;
    std::deque<Leaf> leaves_;  ///< The state's own leaves that places refer to.
    std::deque<Vector> vectors_;
    std::vector<Column> columns_;
};

}  // namespace ticktape
