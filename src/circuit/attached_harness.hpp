// A harness at work on one grid.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <vector>

#include "circuit/bit_reader.hpp"
#include "circuit/ports.hpp"

namespace ticktape {

class AttachedHarness final : public Watcher {
public:
    /// `grid` must outlive this. It warns of a probe or port on an empty cell. If
    /// `may_be_drawn` then a wire can still appear under a probe, so that warning waits for
    /// `finish`. Throws Error.
    AttachedHarness(Harness harness, const Grid& grid, bool may_be_drawn, Warn warn);

    [[nodiscard]] std::uint64_t next_tick(std::uint64_t tick) const override;
    void see(std::uint64_t tick) override;

    /// `recording`, which may be null, with the ports' pulses. It lasts until the last bit is read.
    /// Null if there is nothing to play.
    [[nodiscard]] std::unique_ptr<Recording> drive(std::unique_ptr<Recording> recording) const;

    /// Of the ports, the probes and the read-outs. They read from this object.
    [[nodiscard]] std::vector<Column> columns() const;

    /// For a snapshot, by the read-outs' definitions.
    [[nodiscard]] BitsRead bits_read() const;

    /// Throws Error if `bits` lacks a read-out that has begun by `tick`.
    void resume(std::uint64_t tick, const BitsRead& bits);

    /// Gives the warnings that had to wait for the end of the run.
    void finish(std::uint64_t tick) override;

private:
    void warn_if_loose(std::string_view kind, const Probe& place);
    void schedule_readers();

    Harness harness_;
    const Grid& grid_;
    Warn warn_;
    std::vector<PulseTrain> trains_;
    std::deque<BitReader> readers_;
    std::multimap<std::uint64_t, BitReader*> due_;  ///< By the next tick that each must see.
    std::vector<Probe> loose_probes_;
    std::uint64_t loose_warnings_ = 0;
    std::uint64_t tick_ = 0;
};

}  // namespace ticktape
