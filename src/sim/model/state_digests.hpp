// The hash of a simulation's state, and the chain of all its hashes so far.
#pragma once

#include <optional>
#include <string_view>

#include "sim/model/state_hash.hpp"

namespace ticktape {

inline constexpr std::string_view hash_name = "hash";
inline constexpr std::string_view chain_name = "chain";

class StateDigests {
public:
    /// `simulation` must outlive this.
    explicit StateDigests(Simulation& simulation) : simulation_(simulation) {}

    [[nodiscard]] Digest hash() {
        if (!hasher_) {
            hasher_.emplace(simulation_);
        }
        return hasher_->hash();
    }

    /// Nothing unless it is being kept, which takes a hash in every tick.
    [[nodiscard]] const std::optional<Digest>& chain() const { return chain_; }

    /// Call it at tick 0.
    void start_chain() { chain_ = extend_chain(Digest{}, hash()); }

    void resume_chain(std::optional<Digest> saved) { chain_ = saved; }

    /// Call it after each step.
    void add_to_chain() {
        if (chain_) {
            chain_ = extend_chain(*chain_, hash());
        }
    }

private:
    Simulation& simulation_;
    std::optional<StateHasher> hasher_;  ///< Many short runs never need one.
    std::optional<Digest> chain_;
};

}  // namespace ticktape
