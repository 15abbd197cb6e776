// What a replay attaches to a circuit: ports that feed it, probes, and read-outs of the probes.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <ticktape/cell.hpp>
#include <ticktape/error.hpp>

#include "base/keyed.hpp"

namespace ticktape {

struct Probe {
    std::string name;
    Point position;
    Location where;
};

/// Which end of a number comes first in time.
enum class BitOrder : std::uint8_t { lsb, msb };

/// How bits are laid out in time.
struct Framing {
    std::optional<std::uint64_t> start;   ///< The tick of the first bit; 1 if not given.
    std::optional<std::uint64_t> period;  ///< Ticks for each bit; by default the harness's clock.
    std::optional<std::uint64_t> width;   ///< The number of bits.
    BitOrder order = BitOrder::lsb;
};

/// A cell that is made a head for each 1 that it is fed.
struct Port : Framing {
    std::string name;
    Location where;
    std::optional<Point> position;
    std::string bits;  ///< The 0s and 1s that it is fed, in the order of time.
    std::optional<std::uint64_t> number;
};

/// Probes read as bits: over time if it is `clocked`, and otherwise at each moment.
struct Readout : Framing {
    std::string name;
    Location where;
    std::string probes;                   ///< Names or globs; the read-out's own name if empty.
    std::optional<std::uint64_t> window;  ///< Ticks of each period in which a head counts.

    [[nodiscard]] bool clocked() const { return start || width || period || window; }
};

struct Harness {
    NamedItems<Probe> probes;
    NamedItems<Port> ports;
    NamedItems<Readout> readouts;
    std::optional<std::uint64_t> clock;  ///< Ticks for each bit, where no `period` is given.

    /// Whether bits are fed or read at set ticks, which gives a run a length.
    [[nodiscard]] bool has_schedule() const;

    [[nodiscard]] bool empty() const { return probes.empty() && ports.empty() && readouts.empty(); }

    /// The list that selects all of the harness's columns. The harness must have a probe.
    [[nodiscard]] std::string column_list() const;

    // These three take `NAME=X,Y` or `NAME.KEY=VALUE`, and throw Error.
    void set_probe(std::string_view assignment, const Location& where);
    void set_port(std::string_view assignment, const Location& where);
    void set_readout(std::string_view assignment, const Location& where);
};

/// The bits that each read-out has gathered, by its definition.
using BitsRead = std::vector<std::pair<std::string, std::uint64_t>>;

/// The key that a port's key takes the place of: `a.bits` for `a.number`, and the reverse. Empty
/// for any other key.
std::string replaced_port_key(std::string_view key);

/// The ticks `start`, `start + period` and so on, `count` of them.
struct Beats {
    std::uint64_t start = 1;
    std::uint64_t period = 1;
    std::uint64_t count = 0;

    /// The last tick of the last period.
    [[nodiscard]] std::uint64_t end() const { return start + count * period - 1; }
};

/// The ticks of `count` bits. Throws Error if the beats need a period and there is none, or if they
/// end too late.
Beats beats_of(const Framing& framing, std::optional<std::uint64_t> clock, std::uint64_t count);

}  // namespace ticktape
