#include "run/loop/input_feed.hpp"

#include "table/watcher.hpp"

namespace ticktape {

bool InputFeed::fetch() {
    assert(ticks_left_ == 0);
    is_fresh_ = true;
    ticks_left_ = recording_ ? recording_->next(input_) : 0;
    if (ticks_left_ > 0) {
        usage_.see(input_);
        return true;
    }
    recording_.reset();
    input_.clear();
    ticks_left_ = forever;
    return false;
}

}  // namespace ticktape
