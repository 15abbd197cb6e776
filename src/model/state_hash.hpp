// The `hash` and `chain` columns. Users store them, so their definition must never change.
#pragma once

#include <ticktape/model/model.hpp>

namespace ticktape {

/// Hashes the state of one simulation: XXH3 of a record for each leaf that differs from its value
/// in `State{}`, in the order of the leaves' names. So neither a new field at its initial value nor
/// the order of a field list changes a hash. docs/traces.md gives the bytes.
class StateHasher {
public:
    explicit StateHasher(Simulation& simulation);

    [[nodiscard]] Digest hash();

private:
    struct Entry {
        Leaf leaf;
        std::uint64_t blank_bits;
    };

    std::vector<Entry> entries_;
    std::vector<char> bytes_;
};

/// The chain after a tick, from the chain before it (0 before tick 0) and that tick's hash.
Digest extend_chain(Digest chain, Digest hash);

}  // namespace ticktape
