// Reading bits out of a circuit.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include <ticktape/model/model.hpp>

#include "circuit/harness.hpp"
#include "table/column_set.hpp"
#include "table/watcher.hpp"

namespace ticktape {

/// Finds a harness's probes by name or glob, without visiting them all.
class ProbeIndex {
public:
    /// `harness` must outlive the index.
    explicit ProbeIndex(const Harness& harness);

    /// Of the probes that `list` names, in its order. Throws Error if an entry matches none.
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

    /// Its name, and all that decides which bits it gathers.
    [[nodiscard]] std::string definition() const;

    /// The bits that earlier ticks have given.
    [[nodiscard]] std::uint64_t gathered() const { return gathered_.word; }

    /// Goes on from `tick`, with the bits gathered by then. Throws Error if they are needed and
    /// unknown.
    void resume(std::uint64_t tick, std::optional<std::uint64_t> gathered);

    /// `bits.NAME` and `number.NAME`. They read from this object.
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

}  // namespace ticktape
