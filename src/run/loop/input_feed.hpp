// A recording as the input of one tick after another.
#pragma once

#include <cassert>
#include <cstdint>
#include <memory>
#include <utility>

#include "input/recording.hpp"
#include "run/loop/input_usage.hpp"

namespace ticktape {

/// Once the recording is over, the input is idle for ever.
class InputFeed {
public:
    /// `recording` may be null.
    InputFeed(std::unique_ptr<Recording> recording, const ModelInfo& model)
        : recording_(std::move(recording)), usage_(model) {}

    /// That of the next tick, if any are left; otherwise that of the last.
    [[nodiscard]] const Input& input() const { return input_; }

    /// For how many more ticks it holds.
    [[nodiscard]] std::uint64_t ticks_left() const { return ticks_left_; }

    void use(std::uint64_t ticks) {
        assert(ticks <= ticks_left_);
        ticks_left_ -= ticks;
    }

    /// Call it when no ticks are left. False if the recording is over. Throws Error.
    bool fetch();

    [[nodiscard]] const InputUsage& usage() const { return usage_; }

private:
    std::unique_ptr<Recording> recording_;
    InputUsage usage_;
    Input input_;
    std::uint64_t ticks_left_ = 0;
};

}  // namespace ticktape
