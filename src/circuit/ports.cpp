#include "circuit/ports.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <queue>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/text.hpp"
#include "table/watcher.hpp"

namespace ticktape {
namespace {

std::string bits_to_feed(const Port& port) {
    if (!port.number) {
        if (port.order == BitOrder::msb) {
            throw Error("'order' is for a number, and bits are fed as they are written",
                        "remove it");
        }
        return port.bits;
    }
    if (!port.bits.empty()) {
        throw Error("the port has both 'bits' and 'number'", "remove one");
    }
    const auto needed = static_cast<std::uint64_t>(std::bit_width(*port.number));
    const std::uint64_t width = port.width.value_or(std::max<std::uint64_t>(needed, 1));
    if (width < needed || width > BitString::most) {
        throw Error(fmt::format("the number {} has a width of {}", *port.number, width),
                    fmt::format("give a width from {} to {}", needed, BitString::most));
    }
    std::string bits = fmt::format("{:0{}b}", *port.number, width);
    if (port.order == BitOrder::lsb) {
        std::reverse(bits.begin(), bits.end());
    }
    return bits;
}

class PulsedRecording final : public Recording {
public:
    PulsedRecording(std::unique_ptr<Recording> recording, std::vector<PulseTrain> trains,
                    std::uint64_t length)
        : recording_(std::move(recording)),
          rate_(recording_ ? recording_->rate() : std::nullopt),
          trains_(std::move(trains)),
          length_(length) {
        for (std::size_t index = 0; index < trains_.size(); ++index) {
            pulses_.emplace(trains_[index].next_pulse(tick_), index);
        }
    }

    std::uint64_t next(Input& input) override {
        if (ticks_left_ == 0 && !fetch()) {
            return 0;
        }
        input = recorded_;
        std::uint64_t ticks = ticks_left_;
        while (!pulses_.empty() && pulses_.top().first == tick_) {
            const std::size_t index = pulses_.top().second;
            pulses_.pop();
            pulses_.emplace(trains_[index].next_pulse(tick_ + 1), index);
            input.edits.push_back({trains_[index].position(), Cell::head});
            ticks = 1;
        }
        if (!pulses_.empty()) {
            ticks = std::min(ticks, pulses_.top().first - tick_);
        }
        tick_ += ticks;
        ticks_left_ -= ticks;
        return ticks;
    }

    [[nodiscard]] std::optional<double> rate() const override { return rate_; }

private:
    bool fetch() {
        ticks_left_ = recording_ ? recording_->next(recorded_) : 0;
        if (ticks_left_ == 0) {
            recording_.reset();
            recorded_.clear();
            ticks_left_ = length_ >= tick_ ? length_ - tick_ + 1 : 0;
        }
        return ticks_left_ > 0;
    }

    std::unique_ptr<Recording> recording_;
    std::optional<double> rate_;
    std::vector<PulseTrain> trains_;
    using Pulse = std::pair<std::uint64_t, std::size_t>;  ///< A tick, and the index of a train.
    std::priority_queue<Pulse, std::vector<Pulse>, std::greater<>> pulses_;  ///< The next of each.
    std::uint64_t length_;
    std::uint64_t tick_ = 1;  ///< The next to be returned.
    Input recorded_;
    std::uint64_t ticks_left_ = 0;  ///< Of `recorded_`.
};

}  // namespace

PulseTrain::PulseTrain(const Port& port, std::optional<std::uint64_t> clock)
    : position_(port.position.value_or(Point{})),
      bits_(bits_to_feed(port)),
      beats_(beats_of(port, clock, bits_.size())) {
    if (!port.position) {
        throw Error(fmt::format("the port {} has no position", quote(port.name)),
                    "give it at = [X, Y], or check its name");
    }
    if (port.width && !bits_.empty() && bits_.size() != *port.width) {
        throw Error(fmt::format("the port has a width of {} and is fed {}", *port.width,
                                count_of(bits_.size(), "bit")),
                    "make them agree");
    }
}

std::uint64_t PulseTrain::next_pulse(std::uint64_t tick) const {
    const std::uint64_t beat =
        tick <= beats_.start ? 0 : (tick - beats_.start - 1) / beats_.period + 1;
    const std::size_t pulse = beat < bits_.size() ? bits_.find('1', beat) : std::string::npos;
    return pulse == std::string::npos ? forever : beats_.start + pulse * beats_.period;
}

std::vector<PulseTrain> pulse_trains(const Harness& harness) {
    std::vector<PulseTrain> trains;
    trains.reserve(harness.ports.size());
    for (const Port& port : harness.ports) {
        blame(port.where, [&] { trains.emplace_back(port, harness.clock); });
    }
    return trains;
}

std::unique_ptr<Recording> with_pulses(std::unique_ptr<Recording> recording,
                                       std::vector<PulseTrain> trains, std::uint64_t length) {
    return std::make_unique<PulsedRecording>(std::move(recording), std::move(trains), length);
}

}  // namespace ticktape
