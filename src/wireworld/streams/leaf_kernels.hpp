// The inner loops of streaming. Each call goes to the best instruction set that the processor has.
#pragma once

#include <cstdint>
#include <span>

#include "wireworld/streams/row_table.hpp"

namespace ticktape::streams {

/// For each cell of a leaf, whether at least one, two or three of its neighbours are heads.
struct HeadsNear {
    Word one;
    Word two;
    Word three;

    void add(Word cells) {
        three |= two & cells;
        two |= one & cells;
        one |= cells;
    }
};

/// What comes from outside a leaf in one generation.
struct Stimulus {
    HeadsNear near;
    Word fired;  ///< The cells that a port makes heads.
};

/// Applies the rule to a leaf, once for each of the `stimuli`. `history` starts with the tails and
/// the heads, and gets the heads of each generation after them. `neighbours` has a mask for each
/// cell.
void play_leaf(const Word* neighbours, std::span<const Stimulus> stimuli, Word* history);

/// Bit t of the result says whether the cell `bit` is in `heads[t]`, of which there are at most 64.
Word heads_over_time(std::span<const Word> heads, std::uint32_t bit);

/// Writes how many bits each of the `words` has.
void count_each(std::span<const Word> words, std::uint32_t* counts);

/// Sets each of the `sums` to `a + b - less`.
void add_each(const std::uint32_t* a, const std::uint32_t* b, const std::uint32_t* less,
              std::span<std::uint32_t> sums);

/// The same for digests, which are added and subtracted by exclusive or.
void add_each(const Word* a, const Word* b, const Word* less, std::span<Word> sums);

}  // namespace ticktape::streams
