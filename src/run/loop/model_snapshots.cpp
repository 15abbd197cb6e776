// The part of Runner that saves a run and resumes one.

#include <fmt/format.h>

#include "run/loop/model_subject.hpp"
#include "sim/model/model_columns.hpp"
#include "sim/model/state_hash.hpp"
#include "sim/snapshot/state_codec.hpp"

namespace ticktape {

void Runner::expect_snapshots() {
    if (!resumed_) {
        start_hash_ = hash();
        // Then a resumed run can have `chain` too. A grid would have to give up leaping for that.
        if (!simulation_->can_leap()) {
            keep_chain();
        }
    }
}

void Runner::save(Sink& sink, const TraceProgress& progress) {
    SnapshotHeader header{setup_->identity(start_hash_),
                          tick_,
                          chained_ ? std::optional(chain_) : std::nullopt,
                          {},
                          progress};
    if (bench_) {
        header.readouts = bench_->bits_read();
    }
    BlockWriter out(sink);
    write_header(header, out);
    write_state(simulation_->state(), out);
    out.finish();
}

void Runner::resume(const Scenario& scenario) {
    BlockReader in(scenario.resume.open());
    const SnapshotHeader& header = resumed_.emplace(read_header(in));
    start_hash_ = scenario.knows_start ? StateHasher(*simulation_).hash() : header.identity.start;
    require_same_run(header.identity, setup_->identity(start_hash_), in.name());

    // The state goes into a model object that has seen nothing else, as it does in `synctest`.
    simulation_ = setup_->create();
    grid_ = find_grid(*simulation_);
    read_state(simulation_->state(), setup_->grid_memory(), in);
    in.finish();
    chained_ = header.chain.has_value();
    chain_ = header.chain.value_or(Digest{});
}

void Runner::skip_to_snapshot(const Location& name) {
    const std::uint64_t target = resumed_->tick;
    if (goal_ && !goal_->can_resume()) {
        throw Error(name, "a cycle may have begun before the snapshot",
                    "look for it in a run from the start");
    }
    while (tick_ < std::min(target, last_tick_.value_or(forever))) {
        if (input_ticks_ == 0) {
            fetch_input();
            continue;
        }
        const std::uint64_t ticks = std::min(input_ticks_, target - tick_);
        tick_ += ticks;
        input_ticks_ -= ticks;
    }
    if (last_tick_.value_or(forever) < target) {
        throw Error(name,
                    fmt::format("the snapshot is of tick {}, and this run ends at tick {}", target,
                                *last_tick_),
                    "pass --ticks, which counts from tick 0");
    }
    if (next_row_tick_ < target) {
        next_row_tick_ = target + (every_ - (target - next_row_tick_) % every_) % every_;
    }
    if (bench_) {
        blame(name, [&] { bench_->resume(target, resumed_->readouts); });
    }
}

}  // namespace ticktape
