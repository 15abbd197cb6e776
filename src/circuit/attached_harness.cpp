#include "circuit/attached_harness.hpp"

#include <optional>
#include <string>
#include <utility>

#include <fmt/format.h>

#include <ticktape/wireworld/grid.hpp>

#include "base/text.hpp"

namespace ticktape {
namespace {

/// Of several that are as near, the first in reading order.
std::optional<Point> nearest_wire(const Grid& grid, Point from) {
    std::optional<Point> nearest;
    double least = 0;
    grid.for_each_cell([&](Point position, Cell) {
        const auto dx = static_cast<double>(position.x - from.x);
        const auto dy = static_cast<double>(position.y - from.y);
        if (const double distance = dx * dx + dy * dy; !nearest || distance < least) {
            nearest = position;
            least = distance;
        }
    });
    return nearest;
}

}  // namespace

AttachedHarness::AttachedHarness(Harness harness, const Grid& grid, bool may_be_drawn, Warn warn)
    : harness_(std::move(harness)),
      grid_(grid),
      warn_(std::move(warn)),
      trains_(pulse_trains(harness_)) {
    const ProbeIndex probes(harness_);
    for (const Readout& readout : harness_.readouts) {
        blame(readout.where, [&] { readers_.emplace_back(readout, probes, harness_.clock, grid); });
    }
    schedule_readers();
    for (const Port& port : harness_.ports) {
        const Point position = grid.topology().wrap(*port.position);
        if (!grid.topology().contains(position)) {
            throw Error(port.where,
                        fmt::format("the port {} is outside the grid", quote(port.name)),
                        "put it on a wire");
        }
        warn_if_loose("port", {port.name, position, port.where});
    }
    for (const Probe& probe : harness_.probes) {
        if (!may_be_drawn) {
            warn_if_loose("probe", probe);
        } else if (grid.at(probe.position) == Cell::empty) {
            loose_probes_.push_back(probe);
        }
    }
}

std::uint64_t AttachedHarness::next_tick(std::uint64_t /*tick*/) const {
    return due_.empty() ? forever : due_.begin()->first;
}

void AttachedHarness::schedule_readers() {
    due_.clear();
    for (BitReader& reader : readers_) {
        due_.emplace(reader.next_tick(tick_), &reader);
    }
}

void AttachedHarness::see(std::uint64_t tick) {
    tick_ = tick;
    while (next_tick(tick) <= tick) {
        auto entry = due_.extract(due_.begin());
        entry.mapped()->see(tick);
        entry.key() = entry.mapped()->next_tick(tick);
        due_.insert(std::move(entry));
    }
    std::erase_if(loose_probes_,
                  [this](const Probe& probe) { return grid_.at(probe.position) != Cell::empty; });
}

std::unique_ptr<Recording> AttachedHarness::drive(std::unique_ptr<Recording> recording) const {
    std::uint64_t length = 0;
    for (const PulseTrain& train : trains_) {
        length = std::max(length, train.end());
    }
    for (const BitReader& reader : readers_) {
        length = std::max(length, reader.end());
    }
    return length == 0 ? std::move(recording) : with_pulses(std::move(recording), trains_, length);
}

std::vector<Column> AttachedHarness::columns() const {
    std::vector<Column> columns;
    for (std::size_t i = 0; i < trains_.size(); ++i) {
        const auto read = [this, i] {
            return std::uint64_t{trains_[i].next_pulse(tick_) == tick_ ? 1U : 0U};
        };
        columns.push_back({.name = "port." + harness_.ports[i].name,
                           .meaning = "1 for a pulse",
                           .read = read,
                           .hidden = false,
                           .kind = ColumnKind::pulse});
    }
    for (const Probe& probe : harness_.probes) {
        const auto read = [this, position = probe.position] {
            return static_cast<std::uint64_t>(grid_.at(position));
        };
        columns.push_back({.name = "probe." + probe.name,
                           .meaning = "the state of a cell",
                           .read = read,
                           .hidden = false,
                           .kind = ColumnKind::cell});
    }
    for (const BitReader& reader : readers_) {
        const std::vector<Column> more = reader.columns();
        columns.insert(columns.end(), more.begin(), more.end());
    }
    return columns;
}

BitsRead AttachedHarness::bits_read() const {
    BitsRead bits;
    for (const BitReader& reader : readers_) {
        bits.emplace_back(reader.definition(), reader.gathered());
    }
    return bits;
}

void AttachedHarness::resume(std::uint64_t tick, const BitsRead& bits) {
    tick_ = tick;
    const std::map<std::string, std::uint64_t> by_definition(bits.begin(), bits.end());
    for (BitReader& reader : readers_) {
        const auto saved = by_definition.find(reader.definition());
        reader.resume(tick,
                      saved != by_definition.end() ? std::optional(saved->second) : std::nullopt);
    }
    schedule_readers();
}

void AttachedHarness::finish(std::uint64_t tick) {
    for (const Probe& probe : loose_probes_) {
        warn_if_loose("probe", probe);
    }
    for (std::size_t i = 0; i < readers_.size(); ++i) {
        if (const Readout& readout = harness_.readouts[i]; readers_[i].end() > tick) {
            warn_(readout.where,
                  fmt::format("the run ends at tick {}, but the read-out {} lasts until tick {}",
                              tick, quote(readout.name), readers_[i].end()));
        }
    }
}

void AttachedHarness::warn_if_loose(std::string_view kind, const Probe& place) {
    // Each warning searches the whole grid.
    constexpr std::uint64_t most_warnings = 10;
    if (grid_.at(place.position) != Cell::empty || ++loose_warnings_ > most_warnings + 1) {
        return;
    }
    if (loose_warnings_ > most_warnings) {
        warn_(place.where, "from here on, more probes or ports are on empty cells");
        return;
    }
    const std::optional<Point> wire = nearest_wire(grid_, place.position);
    warn_(place.where,
          fmt::format("the {} {} at ({}, {}) is on an empty cell; {}", kind, quote(place.name),
                      place.position.x, place.position.y,
                      wire ? fmt::format("the nearest wire is at ({}, {})", wire->x, wire->y)
                           : "the grid has no wire"));
}

}  // namespace ticktape
