// The `stream` engine, for `auto` and for tests. stream_engine.cpp explains how it works.
#pragma once

#include <cstdint>
#include <memory>

#include "wireworld/engines/engines.hpp"
#include "wireworld/streams/streamer.hpp"

namespace ticktape {

class StreamEngine final : public StretchEngine {
public:
    /// The engine leaves to `stepping` what streams cannot do.
    StreamEngine(std::shared_ptr<SteppingEngine> stepping, std::shared_ptr<Budget> budget,
                 const streams::StreamTuning& tuning = {});

    Stretch compute(Grid& grid, std::uint64_t generations) override;
    Work take_work() override;

    /// Whether the signals of `grid` are with this engine.
    [[nodiscard]] bool holds(const Grid& grid) const {
        return signals_ && GridStorage::of(grid).held == signals_;
    }

    /// Whether the last stretch was stepped for want of memory.
    [[nodiscard]] bool lacks_room() const { return lacks_room_; }

    /// Null while the engine has mapped no wiring.
    [[nodiscard]] const streams::StreamedSignals* signals() const { return signals_.get(); }

private:
    std::uint64_t take_up(Grid& grid);
    bool map(Grid& grid);

    std::shared_ptr<SteppingEngine> stepping_;
    std::shared_ptr<Budget> budget_;
    streams::StreamTuning tuning_;
    std::shared_ptr<streams::StreamedSignals> signals_;
    bool lacks_room_ = false;
    Work work_ = 0;  ///< What signals that are gone have done, until it is taken.
};

}  // namespace ticktape
