#include "run/exec/program_clock.hpp"

#include <algorithm>

namespace ticktape {

double ProgramClock::seconds_at(std::uint64_t tick, const std::filesystem::path& input) {
    if (clock_.uneven_seconds() && !recording_) {
        recording_ = input_csv_format.open(InputFile(input),
                                           {.warn = ignore_warning, .timing = Timing::recorded});
    }
    while (tick_ < tick) {
        if (ticks_left_ == 0 && recording_) {
            ticks_left_ = recording_->next(input_);
        }
        if (ticks_left_ == 0) {
            ticks_left_ = tick - tick_;
        }
        const std::uint64_t ticks = std::min(ticks_left_, tick - tick_);
        clock_.advance(input_, ticks);
        ticks_left_ -= ticks;
        tick_ += ticks;
    }
    return clock_.seconds();
}

}  // namespace ticktape
