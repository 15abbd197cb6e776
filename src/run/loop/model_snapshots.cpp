// The part of ModelSubject that saves a run and resumes one.
#include <algorithm>
#include <cassert>
#include <cstdint>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "run/loop/model_subject.hpp"
#include "sim/snapshot/state_codec.hpp"

namespace ticktape {

void ModelSubject::expect_snapshots() {
    require_savable(*simulation_);
    if (resumed_) {
        return;
    }
    assert(tick_ == 0);
    start_hash_ = hash();
    feed_->keep_history(InputHistory{});
    // Then a resumed run can have `chain` too. A grid would have to give up leaping for that.
    if (!simulation_->can_leap()) {
        digests_->start_chain();
    }
}

void ModelSubject::save(Sink& sink, const TraceProgress& progress) {
    BlockWriter out(sink);
    const RunClock& clock = feed_->clock();
    write_header({setup_->identity(start_hash_), tick_, digests_->chain(), circuit_.bits_read(),
                  progress, feed_->history(), clock.uneven_seconds()},
                 out);
    write_state(*simulation_, out);
    out.finish();
}

void ModelSubject::load_snapshot(const Resume& resume) {
    require_savable(*simulation_);
    BlockReader in(resume.snapshot.open());
    const SnapshotHeader& header = resumed_.emplace(read_header(in));
    start_hash_ = resume.is_bare ? header.identity.start : hash();
    require_same_run(header.identity, setup_->identity(start_hash_), in.name());

    // The state goes into a model object that has seen nothing else, as it does in `synctest`.
    simulation_ = setup_->create();
    read_state(*simulation_, setup_->grid_memory(), in);
    in.finish();
    digests_.emplace(*simulation_).resume_chain(header.chain);
}

void ModelSubject::skip_to_snapshot(bool is_bare) {
    const std::uint64_t target = resumed_->tick;
    circuit_.resume(target, resumed_->readouts);
    feed_->keep_history(InputHistory{});
    while (tick_ < target && await_input()) {
        const std::uint64_t ticks =
            std::min({feed_->ticks_left(), target - tick_, last_tick() - tick_});
        tick_ += ticks;
        feed_->use(ticks);
    }
    if (tick_ < target) {
        throw Error(
            fmt::format("the snapshot is of tick {}, and this run ends at tick {}", target, tick_),
            "pass --ticks, which counts from tick 0");
    }
    if (resumed_->seconds) {
        feed_->clock().resume(*resumed_->seconds);
    }
    if (is_bare) {
        feed_->keep_history(resumed_->input);
    } else if (resumed_->input && resumed_->input != feed_->history()) {
        throw Error(
            fmt::format("the snapshot's run had other input up to tick {}", target),
            "resume it with the recording that it was saved with; only later input may differ");
    }
}

}  // namespace ticktape
