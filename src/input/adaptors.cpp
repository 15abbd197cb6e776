#include "input/adaptors.hpp"

#include <algorithm>
#include <utility>

namespace ticktape {
namespace {

class Adaptor : public Recording {
public:
    explicit Adaptor(std::unique_ptr<Recording> recording)
        : recording_(std::move(recording)), rate_(recording_ ? recording_->rate() : std::nullopt) {}

    [[nodiscard]] std::optional<double> rate() const final { return rate_; }

protected:
    /// The adapted recording's `next`, which may be called again after the end.
    std::uint64_t fetch(Input& input) {
        const std::uint64_t ticks = recording_ ? recording_->next(input) : 0;
        if (ticks == 0) {
            recording_.reset();
        }
        return ticks;
    }

private:
    std::unique_ptr<Recording> recording_;
    std::optional<double> rate_;
};

class Remapped final : public Adaptor {
public:
    Remapped(std::unique_ptr<Recording> recording, Remap remap)
        : Adaptor(std::move(recording)), remap_(std::move(remap)) {}

    std::uint64_t next(Input& input) override {
        const std::uint64_t ticks = fetch(recorded_);
        input = remap_.apply(recorded_);
        return ticks;
    }

private:
    Remap remap_;
    Input recorded_;
};

class Fitted final : public Adaptor {
public:
    Fitted(std::unique_ptr<Recording> recording, std::uint64_t ticks)
        : Adaptor(std::move(recording)), left_(ticks) {}

    std::uint64_t next(Input& input) override {
        std::uint64_t ticks = left_ > 0 ? std::min(fetch(input), left_) : 0;
        if (ticks == 0) {
            input.clear();
            ticks = left_;
        }
        left_ -= ticks;
        return ticks;
    }

private:
    std::uint64_t left_;
};

class Trimmed final : public Adaptor {
public:
    using Adaptor::Adaptor;

    std::uint64_t next(Input& input) override {
        std::uint64_t idle_ticks = 0;
        while (ticks_ahead_ == 0) {
            ticks_ahead_ = fetch(ahead_);
            if (ticks_ahead_ == 0) {
                return 0;
            }
            if (ahead_.idle() && !ahead_.dt) {
                idle_ticks += std::exchange(ticks_ahead_, 0);
            }
        }
        input = idle_ticks > 0 ? Input{} : ahead_;
        return idle_ticks > 0 ? idle_ticks : std::exchange(ticks_ahead_, 0);
    }

private:
    Input ahead_;
    std::uint64_t ticks_ahead_ = 0;
};

class Timed final : public Adaptor {
public:
    Timed(std::unique_ptr<Recording> recording, float usual_dt, Location name, Warn warn)
        : Adaptor(std::move(recording)),
          usual_dt_(usual_dt),
          name_(std::move(name)),
          warn_(std::move(warn)) {}

    std::uint64_t next(Input& input) override {
        const std::uint64_t ticks = fetch(input);
        if (ticks == 0 && !std::exchange(has_times_, true)) {
            warn_(name_,
                  "there are no frame times for --timing recorded, so each tick lasts 1 / rate; "
                  "they belong in a column `dt`");
        }
        has_times_ = has_times_ || input.dt;
        input.dt = input.dt.value_or(usual_dt_);
        return ticks;
    }

private:
    float usual_dt_;
    Location name_;
    Warn warn_;
    bool has_times_ = false;
};

}  // namespace

std::unique_ptr<Recording> remapped(std::unique_ptr<Recording> recording, Remap remap) {
    if (remap.empty()) {
        return recording;
    }
    return std::make_unique<Remapped>(std::move(recording), std::move(remap));
}

std::unique_ptr<Recording> with_length(std::unique_ptr<Recording> recording, std::uint64_t ticks) {
    return std::make_unique<Fitted>(std::move(recording), ticks);
}

std::unique_ptr<Recording> with_frame_times(std::unique_ptr<Recording> recording, float usual_dt,
                                            Location name, Warn warn) {
    return std::make_unique<Timed>(std::move(recording), usual_dt, std::move(name),
                                   std::move(warn));
}

std::unique_ptr<Recording> without_idle_end(std::unique_ptr<Recording> recording) {
    return std::make_unique<Trimmed>(std::move(recording));
}

}  // namespace ticktape
