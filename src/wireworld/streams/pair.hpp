// A region made of two others, which it asks in turn until they agree on what passes between them.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "wireworld/streams/region.hpp"

namespace ticktape::streams {

class Pair final : public Region {
public:
    using Children = std::array<std::unique_ptr<Region>, 2>;
    using States = std::array<StateId, 2>;
    using Entries = std::array<EntryId, 2>;

    /// It is quickest if the first child has the less predictable output to the other.
    Pair(Children children, Commons& commons);

    [[nodiscard]] Region& child(std::size_t side) const { return *children_[side]; }
    [[nodiscard]] std::size_t side_of(const Region& child) const {
        return &child == children_[0].get() ? 0 : 1;
    }

    /// Leaves the pair fit only to be destroyed.
    Children release_children();

    /// A pair's state is its children's. `join` throws OverBudget.
    StateId join(const States& states);
    [[nodiscard]] States parts(StateId state) const;

    /// What the children do in the window that `key` describes. Throws what `look_up` does.
    Entries resolve(const Word* key);

    StateId pack(std::span<const LeafSignals> signals) override;
    void unpack(StateId state, std::span<LeafSignals> signals) const override;
    Pair* as_pair() override { return this; }

private:
    /// One pin, as two keys have it.
    struct Link {
        Slot from;
        Slot to;
    };

    struct Side {
        std::vector<Link> outer;  ///< From the pair to this child.
        std::vector<Link> inner;  ///< From this child to the other.
        std::vector<Word> key;
    };

    void compute(const Word* key, Word* result) override;
    void start_key(std::size_t side, StateId state, const Word* key);
    bool pass_on(std::size_t side, EntryId entry);

    Children children_;
    std::array<Side, 2> sides_;
    RowTable states_;
};

}  // namespace ticktape::streams
