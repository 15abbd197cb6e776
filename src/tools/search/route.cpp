#include "tools/search/route.hpp"

#include <algorithm>
#include <utility>

#include "tools/search/clip_edits.hpp"

namespace ticktape {

Spot Spot::back_at(std::uint64_t earlier) const {
    const Spot* spot = this;
    while (spot->leg && earlier < spot->leg->origin.tick) {
        spot = &spot->leg->origin;
    }
    return {spot->leg, earlier};
}

Clip Spot::input_since(std::uint64_t from) const {
    std::vector<Clip> parts;
    for (const Spot* spot = this; spot->tick > from; spot = &spot->leg->origin) {
        const std::uint64_t first = spot->leg->origin.tick;
        parts.push_back(
            slice(*spot->leg->input(), {std::max(from, first) - first, spot->tick - first}));
    }
    Clip whole;
    std::ranges::reverse(parts);
    for (const Clip& part : parts) {
        whole = joined(std::move(whole), part);
        whole.rate = part.rate;
    }
    return whole;
}

const Checkpoint* Spot::checkpoint() const {
    for (const Spot* spot = this; spot->leg; spot = &spot->leg->origin) {
        const std::vector<Checkpoint>& all = spot->leg->checkpoints;
        const auto later = std::ranges::upper_bound(all, spot->tick, {}, &Checkpoint::tick);
        if (later != all.begin()) {
            return &later[-1];
        }
    }
    return nullptr;
}

/// The earlier legs go one by one, since recursion over a long route would overflow the stack.
Leg::~Leg() {
    if (total_ != nullptr) {
        *total_ -= bytes_;
    }
    for (std::shared_ptr<const Leg> earlier = std::move(origin.leg); earlier.use_count() == 1;) {
        earlier = std::exchange(earlier->origin.leg, nullptr);
    }
}

void Leg::count_in(std::atomic<std::size_t>& total, std::size_t input_bytes) {
    // These are fixed, so that a search fills up at the same run on every platform.
    constexpr std::size_t leg_bytes = 256;
    constexpr std::size_t checkpoint_bytes = 96;
    bytes_ = leg_bytes + input_bytes;
    for (const Checkpoint& checkpoint : checkpoints) {
        bytes_ += checkpoint_bytes + checkpoint.state.size();
    }
    total_ = &total;
    total += bytes_;
}

}  // namespace ticktape
