// The `hash` and `chain` columns. Users store them, so their definition must never change.
#pragma once

#include <optional>
#include <string_view>

#include "sim/model/simulation.hpp"

namespace ticktape {

/// Hashes the state of one simulation: XXH3 of a record for each leaf that differs from its value
/// in `State{}`, in the order of the leaves' names. So neither a new field at its initial value nor
/// the order of a field list changes a hash. docs/reference/traces.md gives the bytes.
class StateHasher {
public:
    explicit StateHasher(Simulation& simulation)
        : StateHasher(simulation.state(), simulation.blank_state()) {}

    [[nodiscard]] Digest hash();

private:
    /// The words of a record.
    using Words = std::array<std::uint64_t, 3>;

    struct Entry {
        Leaf leaf;
        Words blank{};
        std::vector<StateHasher> elements;  ///< For a vector, one hasher for its elements.
    };

    StateHasher(std::span<const Leaf> state, std::span<const Leaf> blank);

    /// The hash of the object in which `locate` gives the address of each leaf.
    template <class Locate>
    Digest hash_at(Locate locate);

    static Words words_of(Entry& entry, void* address);

    std::vector<Entry> entries_;
    std::vector<char> bytes_;
};

/// The chain after a tick, from the chain before it (0 before tick 0) and that tick's hash.
Digest extend_chain(Digest chain, Digest hash);

/// XXH3, with 64 bits.
Digest digest_of(std::string_view bytes, Digest seed = {});

inline constexpr std::string_view hash_name = "hash";
inline constexpr std::string_view chain_name = "chain";

/// The hash of a simulation's state, and the chain of all its hashes so far.
class StateDigests {
public:
    /// `simulation` must outlive this object.
    explicit StateDigests(Simulation& simulation) : simulation_(simulation) {}

    [[nodiscard]] Digest hash() {
        if (!hasher_) {
            hasher_.emplace(simulation_);
        }
        return hasher_->hash();
    }

    /// The chain; nothing unless it is being kept, which takes a hash in every tick.
    [[nodiscard]] const std::optional<Digest>& chain() const { return chain_; }

    /// Starts to keep the chain. Call it at tick 0.
    void start_chain() { chain_ = extend_chain(Digest{}, hash()); }

    void resume_chain(std::optional<Digest> saved) { chain_ = saved; }

    /// Extends the chain, if it is being kept. Call it after each step.
    void add_to_chain() {
        if (chain_) {
            chain_ = extend_chain(*chain_, hash());
        }
    }

private:
    Simulation& simulation_;
    std::optional<StateHasher> hasher_;  ///< Made late, since many short runs never need a hash.
    std::optional<Digest> chain_;
};

}  // namespace ticktape
