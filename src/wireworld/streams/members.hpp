// The regions that are in no pair. Together they cover the circuit.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "wireworld/streams/channels.hpp"

namespace ticktape::streams {

struct Member {
    std::unique_ptr<Region> region;
    StateId state = 0;
    double credit = 0;  ///< The misses that a pair may still have before it is split.
};

/// One pin of one member.
struct MemberPin {
    std::uint32_t member;
    std::uint32_t pin;
};

/// For each channel between members, the pin that it leads to. The others are left undefined.
std::vector<MemberPin> destinations(std::span<const Member> members, std::size_t channels);

/// Sorts them so that what flows from a later one to an earlier is mostly easy to predict.
void sort_by_flow(std::vector<Member>& members, const Channels& channels);

}  // namespace ticktape::streams
