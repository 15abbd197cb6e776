// What goes into a region for one window, and what comes out of it.
//
// Both have one shape: a state, and a stream for each of the region's pins, packed into words.
//
//     word 0                        word 1
//     [ state     | pin 0 | pin 1 ] [ pin 2 | pin 3 | pin 4 | pin 5 ] ...
#pragma once

#include <cstddef>
#include <cstdint>

#include "wireworld/streams/row_table.hpp"

namespace ticktape::streams {

using StateId = std::uint32_t;

/// The pulses on one channel in one window, by their number there. 0 is silence.
using StreamId = std::uint32_t;

inline constexpr std::uint32_t stream_bits = 16;
inline constexpr StreamId last_stream = (1U << stream_bits) - 1;

/// Where a pin's stream is, in bits from the start of a key.
using Slot = std::uint32_t;

constexpr Slot slot_of(std::size_t pin) {
    return static_cast<Slot>(8 * sizeof(StateId) + pin * stream_bits);
}

constexpr std::size_t pin_at(Slot slot) {
    return (slot - slot_of(0)) / stream_bits;
}

constexpr std::size_t key_words_for(std::size_t pins) {
    return words_for(slot_of(pins));
}

inline StateId state_in(const Word* key) {
    return static_cast<StateId>(key[0]);
}

inline void set_state(Word* key, StateId state) {
    key[0] ^= state_in(key) ^ state;
}

inline StreamId stream_in(const Word* key, Slot slot) {
    return static_cast<StreamId>(key[slot / word_bits] >> (slot % word_bits)) & last_stream;
}

/// Flips those bits of the stream that are set in `change`. So it puts a stream into a silent slot.
inline void flip_stream(Word* key, Slot slot, StreamId change) {
    key[slot / word_bits] ^= Word{change} << (slot % word_bits);
}

}  // namespace ticktape::streams
