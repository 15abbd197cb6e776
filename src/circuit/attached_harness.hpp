// A harness at work on one grid: its ports feed bits in, and its read-outs read bits out.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include <ticktape/model/model.hpp>

#include "circuit/harness.hpp"
#include "input/recording.hpp"
#include "table/column_set.hpp"
#include "table/watcher.hpp"

namespace ticktape {

/// The pulses that one port is fed.
class PulseTrain {
public:
    /// Throws Error if the port's keys do not fit together.
    PulseTrain(const Port& port, std::optional<std::uint64_t> clock);

    [[nodiscard]] Point position() const { return position_; }
    [[nodiscard]] std::uint64_t end() const { return beats_.count > 0 ? beats_.end() : 0; }

    /// The first tick from `tick` on that has a pulse, or `forever`.
    [[nodiscard]] std::uint64_t next_pulse(std::uint64_t tick) const;

private:
    Point position_;
    std::string bits_;
    Beats beats_;
};

/// The train of each port. Throws Error if a port's keys do not fit together.
std::vector<PulseTrain> pulse_trains(const Harness& harness);

/// `recording`, which may be null, with the pulses as further edits. The result lasts at least
/// `length` ticks, which must cover the pulses.
std::unique_ptr<Recording> with_pulses(std::unique_ptr<Recording> recording,
                                       std::vector<PulseTrain> trains, std::uint64_t length);

/// Finds a harness's probes by name or glob, without visiting them all.
class ProbeIndex {
public:
    /// `harness` must outlive the index.
    explicit ProbeIndex(const Harness& harness);

    /// The positions of the probes that `list` names, in its order. Throws Error if an entry
    /// matches none.
    [[nodiscard]] std::vector<Point> positions(std::string_view list) const;

private:
    const Harness& harness_;
    ColumnSet names_;
};

/// Carries out one read-out. Its bits come period by period, and within a period probe by probe.
class BitReader final : public Watcher {
public:
    /// `grid` must outlive the reader. Throws Error if the read-out's keys do not fit together.
    BitReader(const Readout& readout, const ProbeIndex& probes, std::optional<std::uint64_t> clock,
              const Grid& grid);

    [[nodiscard]] std::uint64_t next_tick(std::uint64_t tick) const override;
    void see(std::uint64_t tick) override;

    /// The tick after which no bit changes; 0 for a read-out of the moment.
    [[nodiscard]] std::uint64_t end() const;

    /// The read-out's name, and all that decides which bits it gathers.
    [[nodiscard]] std::string definition() const;

    /// The bits that earlier ticks have given.
    [[nodiscard]] std::uint64_t gathered() const { return gathered_.word; }

    /// Goes on from `tick`, with the bits gathered by then. Throws Error if the read-out has begun
    /// and `gathered` is empty.
    void resume(std::uint64_t tick, std::optional<std::uint64_t> gathered);

    /// The columns `bits.NAME` and `number.NAME`, which read from this object.
    [[nodiscard]] std::vector<Column> columns() const;

private:
    [[nodiscard]] std::uint64_t firing_probes() const;
    [[nodiscard]] BitString bits() const;
    [[nodiscard]] std::uint64_t number() const;

    const Grid& grid_;
    std::string name_;
    BitOrder order_;
    std::vector<Point> probes_;
    std::optional<Beats> beats_;
    std::uint64_t window_ = 1;
    BitString gathered_;
};

class AttachedHarness final : public Watcher {
public:
    /// `grid` must outlive this object. The constructor warns of a probe or port on an empty cell.
    /// If the grid `may_be_drawn` on, a wire can still appear under a probe, so a probe's warning
    /// waits for `finish`. Throws Error.
    AttachedHarness(Harness harness, const Grid& grid, bool may_be_drawn, Warn warn);

    [[nodiscard]] std::uint64_t next_tick(std::uint64_t tick) const override;
    void see(std::uint64_t tick) override;

    /// `recording`, which may be null, with the ports' pulses. It lasts until the last bit is read.
    /// Null if there is nothing to play.
    [[nodiscard]] std::unique_ptr<Recording> drive(std::unique_ptr<Recording> recording) const;

    /// The columns of the ports, the probes and the read-outs, which read from this object.
    [[nodiscard]] std::vector<Column> columns() const;

    /// The bits that each read-out has gathered, for a snapshot.
    [[nodiscard]] BitsRead bits_read() const;

    /// Goes on from a snapshot at `tick`. Throws Error if `bits` lacks a read-out that has begun by
    /// `tick`.
    void resume(std::uint64_t tick, const BitsRead& bits);

    /// Raises the doubts that had to wait for the end of the run.
    void finish(std::uint64_t tick) override;

    /// Raises a doubt for each port that has a pulse after `tick`.
    void doubt_unfed_ports(std::uint64_t tick) const;

private:
    void doubt_if_loose(std::string_view kind, const Probe& place);
    void schedule_readers();

    Harness harness_;
    const Grid& grid_;
    Warn warn_;
    std::vector<PulseTrain> trains_;
    std::deque<BitReader> readers_;
    /// The readers, by the next tick that each must see.
    std::multimap<std::uint64_t, BitReader*> due_;
    std::vector<Probe> loose_probes_;
    std::uint64_t loose_warnings_ = 0;
    std::uint64_t tick_ = 0;
};

}  // namespace ticktape
