// The columns of a state's fields, with those of vectors that grow.
#pragma once

#include <cstddef>
#include <deque>
#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <ticktape/model/column.hpp>

#include "sim/model/entity_rows.hpp"

namespace ticktape {

class LeafColumns {
public:
    /// The object that the leaves are of must outlive the columns, and so must `entities`. The
    /// vectors of those get one column for each field, and none for each element.
    explicit LeafColumns(std::span<const Leaf> leaves, const EntityRows* entities = nullptr);

    /// The columns that have been made since the last call. The first call gives those that
    /// `columns_of` does.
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
    std::deque<Leaf> leaves_;  ///< Those that places refer to, unless they are a `ListType`'s.
    std::deque<Vector> vectors_;
    std::vector<Column> columns_;
};

}  // namespace ticktape
