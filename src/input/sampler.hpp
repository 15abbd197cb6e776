// From changes at any moment to the input of whole ticks.
#pragma once

#include <cstdint>
#include <map>

#include "input/channel.hpp"
#include "input/recording.hpp"

namespace ticktape {

/// A button changes at most once a tick, and a further change waits for the next. So a tap that is
/// shorter than a tick is still pressed and released.
class ButtonQueue {
public:
    /// With more than `most_waiting` changes of one button, a tap is dropped.
    explicit ButtonQueue(std::uint64_t most_waiting) : most_waiting_(most_waiting) {}

    /// Presses or releases a button, which may be in that state already.
    void set(const Channel& button, bool held);

    /// Presses the buttons that `input` holds, and releases all others.
    void set_all(const Input& input);

    /// Lets the next change of each button happen.
    void step();

    /// Holds the buttons in `input` that are held now.
    void show(Input& input) const;

    /// The most changes that one button has waiting.
    [[nodiscard]] std::uint64_t backlog() const;

    /// Whether a press is among the changes that wait.
    [[nodiscard]] bool owes_press() const;

    /// How many taps have been dropped since the last call.
    std::uint64_t take_dropped_taps();

private:
    struct Button {
        bool held = false;
        std::uint64_t waiting = 0;  ///< How many changes wait for a tick.
    };

    std::uint64_t most_waiting_;
    std::map<Channel, Button> buttons_;  ///< The buttons that are held or have changes waiting.
    std::uint64_t dropped_taps_ = 0;
};

/// An axis has the last place that it was given in a tick. If that is where it started the tick, it
/// has the farthest place in between, so that a short pull of a trigger is kept as a tap is.
class AxisSampler {
public:
    /// Gives all axes their places. Those that are not among `axes` are at rest.
    void set_all(const std::vector<Axis>& axes);

    /// Ends a tick, and sets its axes in `input`.
    void show(Input& input);

private:
    struct Course {
        float start = 0;
        float farthest = 0;
        float last = 0;
    };

    std::map<std::string, Course> courses_;  ///< By the axis's name.
};

/// What happens at one moment.
struct Change {
    std::uint64_t tick = 0;
    /// Presses and releases, in order. A button may be in that state already.
    std::vector<std::pair<Channel, bool>> buttons;
    double mouse_dx = 0;
    double mouse_dy = 0;
    double wheel = 0;
    std::optional<std::vector<Axis>> axes;  ///< The axes of all players, if they are given.
    std::optional<float> dt;                ///< Seconds, if its tick has a length of its own.
};

/// A recording that is read as changes. Motion adds up within a tick, and buttons go through a
/// `ButtonQueue`.
class SampledRecording : public Recording {
public:
    std::uint64_t next(Input& input) final;

protected:
    explicit SampledRecording(Location name, Warn warn)
        : name_(std::move(name)), warn_(std::move(warn)) {}

    /// Reads the next change, whose tick must not be before the last one's. False at the end.
    /// Throws Error.
    virtual bool read_change(Change& change) = 0;

    /// The length in ticks, for a recording that goes on after its last change. It is asked for at
    /// the end.
    [[nodiscard]] virtual std::uint64_t length() const { return 0; }

private:
    void read_ahead();
    void show_state(Input& input);

    /// More waiting changes would put a button further and further behind its time.
    static constexpr std::uint64_t most_waiting = 4;

    Location name_;
    Warn warn_;
    std::optional<Change> ahead_;
    bool started_ = false;
    std::uint64_t tick_ = 1;  ///< The next tick to be returned.
    ButtonQueue buttons_{most_waiting};
    AxisSampler axes_;
};

}  // namespace ticktape
