// Noticing that a sequence of states has come round, while keeping only one of them.
#pragma once

#include <cstdint>
#include <optional>

namespace ticktape {

/// Brent's method: each state is compared with a landmark, which moves on at growing intervals.
/// The intervals grow slowly here, so that a short cycle is noticed soon after it begins.
template <class State>
class CycleFinder {
public:
    /// Returns how long ago the same state was seen, if this call finds that out. Times must rise.
    std::optional<std::uint64_t> observe(const State& state, std::uint64_t time) {
        if (observed_ > 0 && state == landmark_) {
            return time - landmark_time_;
        }
        if (observed_++ == next_landmark_) {
            landmark_ = state;
            landmark_time_ = time;
            next_landmark_ += 8 + next_landmark_ / 8;
        }
        return std::nullopt;
    }

    /// The state that the next state is compared with.
    [[nodiscard]] const State& landmark() const { return landmark_; }

private:
    State landmark_{};
    std::uint64_t landmark_time_ = 0;
    std::uint64_t observed_ = 0;
    std::uint64_t next_landmark_ = 0;
};

}  // namespace ticktape
