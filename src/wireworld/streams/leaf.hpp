// A region of at most 64 cells. It is the only kind that applies the rule.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "wireworld/streams/channels.hpp"
#include "wireworld/streams/window_length.hpp"

namespace ticktape::streams {

/// A leaf's heads in each generation of a window, after the tails that it starts with. So the tails
/// of any generation come just before its heads.
using History = std::array<Word, longest_window + 2>;

class Leaf final : public Region {
public:
    /// All three must outlive it.
    Leaf(std::uint32_t number, const LeafMap& map, Channels& channels, Commons& commons);

    [[nodiscard]] std::uint32_t number() const { return number_; }

    StateId pack(std::span<const LeafSignals> signals) override;
    void unpack(StateId state, std::span<LeafSignals> signals) const override;

    /// The state that also makes a cell a head in that generation of its window. Throws OverBudget.
    StateId with_pulse(StateId state, std::uint32_t bit, std::uint32_t generation);

    /// Plays the window that `key` describes.
    void play(const Word* key, History& history) const;

private:
    struct Stimuli;

    void compute(const Word* key, Word* result) override;
    void gather_stimuli(const Word* key, Stimuli& stimuli) const;

    std::uint32_t number_;
    const LeafMap& map_;
    const LeafShape& shape_;
    Channels& channels_;

    /// A row is the heads, the tails, a list of pulses, and a carry for each cut edge.
    RowTable states_;
    RowTable pulses_;  ///< The lists: each row is a pulse, and the list of those before it.
    std::vector<Word> new_state_;
    std::vector<Word> new_stream_;
};

}  // namespace ticktape::streams
