// From changes at any moment to the input of whole ticks.
#pragma once

#include <map>

#include "input/recording.hpp"

namespace ticktape {

/// What happens at one moment.
struct Change {
    std::uint64_t tick = 0;
    std::vector<std::pair<Key, bool>> keys;  ///< In order. Some may be held or free already.
    double mouse_dx = 0;
    double mouse_dy = 0;
    double wheel = 0;
    std::optional<std::vector<Axis>> axes;  ///< All of them, if they are given.
};

/// Motion adds up within a tick. A key changes at most once a tick, and a further change waits for
/// the next, so that a tap shorter than a tick is still pressed and released.
class SampledRecording : public Recording {
public:
    std::uint64_t next(Input& input) final;

protected:
    explicit SampledRecording(Location name, Warn warn)
        : name_(std::move(name)), warn_(std::move(warn)) {}

    /// False at the end. Ticks must not fall. Throws Error.
    virtual bool read_change(Change& change) = 0;

    /// Asked at the end, for a recording that goes on after its last change.
    [[nodiscard]] virtual std::uint64_t length() const { return 0; }

private:
    void read_ahead();
    void take(const Change& change);

    Location name_;
    Warn warn_;
    std::optional<Change> ahead_;
    bool started_ = false;
    std::uint64_t tick_ = 1;  ///< The next to be returned.
    Input state_;
    KeySet latest_;                                 ///< The keys once all that wait have changed.
    std::map<std::size_t, std::uint32_t> waiting_;  ///< Changes, by `Key::index`.
    std::uint64_t merged_taps_ = 0;
};

}  // namespace ticktape
