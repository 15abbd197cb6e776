// A recording as the input of one tick after another, with what is noted of it on the way: a digest
// for snapshots, and controls that are unused or misspelt.
#pragma once

#include <cassert>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <ticktape/input/input.hpp>
#include <ticktape/model/model.hpp>

#include "input/channel.hpp"
#include "input/recording.hpp"
#include "sim/snapshot/header.hpp"

namespace ticktape {

/// Takes in that `input` holds from `tick` on. Only changes count, so neither the format of a
/// recording matters, nor how it is cut into stretches. Snapshots store the result.
void add_to_history(InputHistory& history, const Input& input, std::uint64_t tick);

/// Input of which a model or game has not read all.
struct UnreadInput {
    std::vector<Channel> played;
    std::vector<Channel> unread;  ///< Some of `played`.
    bool is_from_devices = false;
    std::string reader;  ///< Such as "the game".
    std::function<std::string(const Channel&)> remedy;
};

/// Raises a doubt for each unread control. A stray key or turn of the wheel in a recording of real
/// devices gets only a warning, as long as other input of its kind was read.
void report_unread(const UnreadInput& input, const Location& where, const Warn& warn);

/// Compares the input that a run plays with what its model and its expressions read.
class InputUsage {
public:
    /// `model` is nothing if it is not known which controls are read.
    InputUsage(const std::optional<ModelInfo>& model, bool is_from_devices)
        : model_(model), is_from_devices_(is_from_devices) {}

    /// Notes that an expression reads it. A misspelt action or axis would just be 0, and so would
    /// a key that is not the model's.
    void await(const Channel& channel);

    void see(const Input& input) { add_used_channels(played_, input); }

    /// Call it when the run is over.
    void report(const Location& where, const Warn& warn) const;

private:
    [[nodiscard]] bool is_listed(const Channel& channel) const;

    std::optional<ModelInfo> model_;
    bool is_from_devices_;
    Input played_;  ///< Has each channel that some tick has had.
    std::set<Channel> awaited_;
};

/// Once the recording is over, the input is idle for ever.
class InputFeed {
public:
    /// `recording` may be null.
    InputFeed(std::unique_ptr<Recording> recording, const std::optional<ModelInfo>& model,
              RunClock clock)
        : recording_(std::move(recording)),
          usage_(model, recording_ && recording_->traits().is_from_devices),
          clock_(clock) {}

    /// The input of the next tick, if any ticks are left; otherwise that of the last.
    [[nodiscard]] const Input& input() const { return input_; }

    /// For how many more ticks the input stays the same.
    [[nodiscard]] std::uint64_t ticks_left() const { return ticks_left_; }

    void use(std::uint64_t ticks) {
        assert(ticks <= ticks_left_);
        if (std::exchange(is_fresh_, false) && history_) {
            add_to_history(*history_, input_, ticks_used_ + 1);
        }
        clock_.advance(input_, ticks);
        ticks_left_ -= ticks;
        ticks_used_ += ticks;
    }

    /// The history of the ticks that have been used, if one is being kept.
    [[nodiscard]] const std::optional<InputHistory>& history() const { return history_; }

    /// Goes on from `so_far`; without that, none is kept.
    void keep_history(std::optional<InputHistory> so_far) {
        history_ = so_far;
        is_fresh_ = true;
    }

    /// Call it when no ticks are left. False if the recording is over. Throws Error.
    bool fetch();

    /// The time of the ticks that have been used.
    [[nodiscard]] RunClock& clock() { return clock_; }

    /// Notes that an expression reads the control.
    void await(const Channel& channel) { usage_.await(channel); }

    [[nodiscard]] const InputUsage& usage() const { return usage_; }

private:
    std::unique_ptr<Recording> recording_;
    InputUsage usage_;
    RunClock clock_;
    Input input_;
    std::uint64_t ticks_left_ = 0;
    std::uint64_t ticks_used_ = 0;
    bool is_fresh_ = false;  ///< Whether the history has yet to see `input_`.
    std::optional<InputHistory> history_;
};

}  // namespace ticktape
