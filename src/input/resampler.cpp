// Rows and ticks are both spans on one line, whose unit is an even tick of the new rate:
//
//     rows   |   w    |  w d   | d |  (tap)  |        |
//     ticks  |     |     |     |     |     |     |     |
//
// Each tick takes in the rows that start before its end.

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "base/interrupt.hpp"
#include "input/adaptors.hpp"
#include "input/sampler.hpp"

namespace ticktape {
namespace {

/// A row that starts this close to the edge of an even tick starts on it. Logged frame times are
/// rounded, and without this, rows of 0.016667 s would each leak into the next tick at 60 Hz.
constexpr double edge_tolerance = 1.0 / 256;

/// Up to here, binary64 tells ticks apart.
constexpr double farthest_position = 0x1p52;

/// A button that is this many ticks behind its time no longer plays as it was recorded.
constexpr std::uint64_t notable_backlog = 8;

/// Consecutive rows with the same input.
struct RowSpan {
    Input input;
    double rows = 0;
    double start = 0;
    double end = 0;
    bool is_entered = false;  ///< Whether a tick has taken in its start.
};

/// Whether each row of `input` has something that happens once, at its start.
bool has_events(const Input& input) {
    return input.wheel != 0 || !input.edits.empty() ||
           std::ranges::any_of(input.others, has_events);
}

bool moves_pointer(const Input& input) {
    return input.mouse_dx != 0 || input.mouse_dy != 0 ||
           std::ranges::any_of(input.others, moves_pointer);
}

class Resampler final : public Recording {
public:
    Resampler(std::unique_ptr<Recording> recording, const Resampling& how, Location name, Warn warn)
        : recording_(std::move(recording)),
          how_(how),
          name_(std::move(name)),
          warn_(std::move(warn)),
          random_(scramble(how.jitter_seed)) {
        fetch_span();
    }

    std::uint64_t next(Input& input) override {
        input.clear();
        if (!span_) {
            if (!buttons_.owes_press() && ticks_ >= how_.least_ticks) {
                return 0;
            }
            buttons_.set_all({});
            axes_.set_all({});
        }
        const std::uint64_t ticks = std::max<std::uint64_t>(steady_ticks(), 1);
        auto length = static_cast<double>(ticks);
        if (how_.jitter) {
            input.dt = jittered_step(how_.rate, *how_.jitter, random_);
            length = double{*input.dt} * how_.rate;
        }
        take_in_rows(position_ + length, input);
        position_ += length;
        ticks_ += ticks;

        doubt_backlog();
        buttons_.step();
        buttons_.show(input);
        axes_.show(input);
        return ticks;
    }

    [[nodiscard]] RecordingTraits traits() const override {
        return {how_.rate, how_.jitter.has_value(),
                recording_ && recording_->traits().is_from_devices};
    }

private:
    /// How many of the next ticks are sure to be alike. A grid can leap over those.
    [[nodiscard]] std::uint64_t steady_ticks() const {
        if (how_.jitter || buttons_.backlog() > 0) {
            return 0;
        }
        if (!span_) {
            return how_.least_ticks - ticks_;
        }
        const bool is_steady = span_->is_entered && !moves_pointer(span_->input);
        return is_steady ? static_cast<std::uint64_t>(span_->end - position_) : 0;
    }

    void take_in_rows(double until, Input& input) {
        std::map<Channel, double> motion;
        while (span_ && span_->start < until) {
            stop_if_interrupted();
            add_motion(until, motion);
            if (!std::exchange(span_->is_entered, true)) {
                buttons_.set_all(span_->input);
                axes_.set_all(axes_of_all(span_->input));
                input.edits.insert(input.edits.end(), span_->input.edits.begin(),
                                   span_->input.edits.end());
            }
            if (span_->end > until) {
                break;
            }
            fetch_span();
        }
        // What binary32 rounds off is owed to the next tick that moves.
        for (const auto& [channel, amount] : motion) {
            double& owed = owed_[channel];
            owed += amount;
            if (std::abs(owed) > std::numeric_limits<float>::max()) {
                throw Error(name_, "the motion adds up to infinity", "use smaller numbers");
            }
            channel.set(input, static_cast<float>(owed));
            owed -= channel.get(input);
        }
    }

    void add_motion(double until, std::map<Channel, double>& motion) const {
        const double length = span_->end - span_->start;
        const double overlap = std::min(span_->end, until) - std::max(span_->start, position_);
        const double rows = length > 0 ? span_->rows * overlap / length : span_->rows;
        for (const Channel& channel : channels_of(span_->input)) {
            const double value = channel.get(span_->input);
            if (channel.kind() != Channel::Kind::wheel && channel.is_motion()) {
                motion[channel] += value * rows;
            } else if (channel.kind() == Channel::Kind::wheel && !span_->is_entered) {
                motion[channel] += value;
            }
        }
    }

    void fetch_span() {
        const double start = span_ ? span_->end : 0;
        if (rows_left_ == 0 && recording_) {
            rows_left_ = recording_->next(row_);
        }
        if (rows_left_ == 0) {
            span_.reset();
            return;
        }
        const std::uint64_t rows = has_events(row_) ? 1 : rows_left_;
        rows_left_ -= rows;
        if (row_.dt) {
            timed_seconds_ += double{*row_.dt} * static_cast<double>(rows);
        } else {
            even_rows_ += static_cast<double>(rows);
        }
        span_ = {row_, static_cast<double>(rows), start, end_of_rows()};
    }

    [[nodiscard]] double end_of_rows() const {
        const double end = timed_seconds_ * how_.rate + even_rows_ * how_.rate / how_.recorded_rate;
        if (end > farthest_position) {
            throw Error(name_, "resampled, the recording is past the limit of 2^52 ticks",
                        "check its times, or lower --rate");
        }
        const double edge = std::round(end);
        return std::abs(end - edge) < edge_tolerance ? edge : end;
    }

    void doubt_backlog() {
        if (buttons_.backlog() > notable_backlog && !std::exchange(has_warned_, true)) {
            warn_.doubt(Doubt::lost_input, name_,
                        fmt::format("by tick {}, taps come faster than ticks can hold, and are "
                                    "played late; a higher --rate keeps their time",
                                    ticks_));
        }
    }

    std::unique_ptr<Recording> recording_;
    Resampling how_;
    Location name_;
    Warn warn_;
    bool has_warned_ = false;

    Input row_;
    std::uint64_t rows_left_ = 0;  ///< How many rows of `row_` are in no span yet.
    double timed_seconds_ = 0;     ///< The time of the rows so far that have a length of their own.
    double even_rows_ = 0;         ///< The number of rows so far that have no length of their own.
    std::optional<RowSpan> span_;  ///< The first span that is not used up.

    Random random_;
    std::uint64_t ticks_ = 0;
    double position_ = 0;  ///< The start of the next tick.
    ButtonQueue buttons_{UINT64_MAX};
    AxisSampler axes_;
    std::map<Channel, double> owed_;
};

}  // namespace

std::unique_ptr<Recording> resampled(std::unique_ptr<Recording> recording, const Resampling& how,
                                     Location name, Warn warn) {
    return std::make_unique<Resampler>(std::move(recording), how, std::move(name), std::move(warn));
}

}  // namespace ticktape
