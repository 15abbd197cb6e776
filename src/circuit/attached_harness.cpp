#include "circuit/attached_harness.hpp"

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <queue>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <ticktape/error.hpp>
#include <ticktape/wireworld/grid.hpp>

#include "base/text.hpp"
#include "table/watcher.hpp"

namespace ticktape {
namespace {

/// The wire cell nearest to `from`. Of several that are as near, it is the first in reading order.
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
        doubt_if_loose("port", {port.name, position, port.where});
    }
    for (const Probe& probe : harness_.probes) {
        if (!may_be_drawn) {
            doubt_if_loose("probe", probe);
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
        doubt_if_loose("probe", probe);
    }
    for (std::size_t i = 0; i < readers_.size(); ++i) {
        if (const Readout& readout = harness_.readouts[i]; readers_[i].end() > tick) {
            warn_.doubt(
                Doubt::unread_input, readout.where,
                fmt::format("the run ends at tick {}, but the read-out {} lasts until tick {}",
                            tick, quote(readout.name), readers_[i].end()));
        }
    }
}

void AttachedHarness::doubt_unfed_ports(std::uint64_t tick) const {
    for (std::size_t i = 0; i < trains_.size(); ++i) {
        if (const std::uint64_t pulse = trains_[i].next_pulse(tick + 1); pulse != forever) {
            const Port& port = harness_.ports[i];
            warn_.doubt(
                Doubt::unread_input, port.where,
                fmt::format("the run ends at tick {}, but the port {} has a pulse in tick {}", tick,
                            quote(port.name), pulse));
        }
    }
}

void AttachedHarness::doubt_if_loose(std::string_view kind, const Probe& place) {
    // Each warning searches the whole grid.
    constexpr std::uint64_t most_warnings = 10;
    if (grid_.at(place.position) != Cell::empty || ++loose_warnings_ > most_warnings + 1) {
        return;
    }
    if (loose_warnings_ > most_warnings) {
        warn_.doubt(Doubt::loose_probe, place.where,
                    "from here on, more probes or ports are on empty cells");
        return;
    }
    const std::optional<Point> wire = nearest_wire(grid_, place.position);
    warn_.doubt(Doubt::loose_probe, place.where,
                fmt::format("the {} {} at ({}, {}) is on an empty cell; {}", kind,
                            quote(place.name), place.position.x, place.position.y,
                            wire ? fmt::format("the nearest wire is at ({}, {})", wire->x, wire->y)
                                 : "the grid has no wire"));
}

namespace {

std::string bits_to_feed(const Port& port) {
    if (!port.number) {
        if (port.order == BitOrder::msb) {
            throw Error("'order' is for a number, and bits are fed as they are written",
                        "remove it");
        }
        return port.bits;
    }
    if (!port.bits.empty()) {
        throw Error("the port has both 'bits' and 'number'", "remove one");
    }
    const auto needed = static_cast<std::uint64_t>(std::bit_width(*port.number));
    const std::uint64_t width = port.width.value_or(std::max<std::uint64_t>(needed, 1));
    if (width < needed || width > BitString::most) {
        throw Error(fmt::format("the number {} has a width of {}", *port.number, width),
                    fmt::format("give a width from {} to {}", needed, BitString::most));
    }
    std::string bits = fmt::format("{:0{}b}", *port.number, width);
    if (port.order == BitOrder::lsb) {
        std::reverse(bits.begin(), bits.end());
    }
    return bits;
}

class PulsedRecording final : public Recording {
public:
    PulsedRecording(std::unique_ptr<Recording> recording, std::vector<PulseTrain> trains,
                    std::uint64_t length)
        : recording_(std::move(recording)),
          traits_(recording_ ? recording_->traits() : RecordingTraits{}),
          trains_(std::move(trains)),
          length_(length) {
        for (std::size_t index = 0; index < trains_.size(); ++index) {
            pulses_.emplace(trains_[index].next_pulse(tick_), index);
        }
    }

    std::uint64_t next(Input& input) override {
        if (ticks_left_ == 0 && !fetch()) {
            return 0;
        }
        input = recorded_;
        std::uint64_t ticks = ticks_left_;
        while (!pulses_.empty() && pulses_.top().first == tick_) {
            const std::size_t index = pulses_.top().second;
            pulses_.pop();
            pulses_.emplace(trains_[index].next_pulse(tick_ + 1), index);
            input.edits.push_back({trains_[index].position(), Cell::head});
            ticks = 1;
        }
        if (!pulses_.empty()) {
            ticks = std::min(ticks, pulses_.top().first - tick_);
        }
        tick_ += ticks;
        ticks_left_ -= ticks;
        return ticks;
    }

    [[nodiscard]] RecordingTraits traits() const override { return traits_; }

private:
    bool fetch() {
        ticks_left_ = recording_ ? recording_->next(recorded_) : 0;
        if (ticks_left_ == 0) {
            recording_.reset();
            recorded_.clear();
            ticks_left_ = length_ >= tick_ ? length_ - tick_ + 1 : 0;
        }
        return ticks_left_ > 0;
    }

    std::unique_ptr<Recording> recording_;
    RecordingTraits traits_;
    std::vector<PulseTrain> trains_;
    using Pulse = std::pair<std::uint64_t, std::size_t>;  ///< A tick, and the index of a train.
    /// The next pulse of each train.
    std::priority_queue<Pulse, std::vector<Pulse>, std::greater<>> pulses_;
    std::uint64_t length_;
    std::uint64_t tick_ = 1;  ///< The next tick to be returned.
    Input recorded_;
    std::uint64_t ticks_left_ = 0;  ///< How many more ticks `recorded_` lasts.
};

}  // namespace

PulseTrain::PulseTrain(const Port& port, std::optional<std::uint64_t> clock)
    : position_(port.position.value_or(Point{})),
      bits_(bits_to_feed(port)),
      beats_(beats_of(port, clock, bits_.size())) {
    if (!port.position) {
        throw Error(fmt::format("the port {} has no position", quote(port.name)),
                    "give it at = [X, Y], or check its name");
    }
    if (port.width && !bits_.empty() && bits_.size() != *port.width) {
        throw Error(fmt::format("the port has a width of {} and is fed {}", *port.width,
                                count_of(bits_.size(), "bit")),
                    "make them agree");
    }
}

std::uint64_t PulseTrain::next_pulse(std::uint64_t tick) const {
    const std::uint64_t beat =
        tick <= beats_.start ? 0 : (tick - beats_.start - 1) / beats_.period + 1;
    const std::size_t pulse = beat < bits_.size() ? bits_.find('1', beat) : std::string::npos;
    return pulse == std::string::npos ? forever : beats_.start + pulse * beats_.period;
}

std::vector<PulseTrain> pulse_trains(const Harness& harness) {
    std::vector<PulseTrain> trains;
    trains.reserve(harness.ports.size());
    for (const Port& port : harness.ports) {
        blame(port.where, [&] { trains.emplace_back(port, harness.clock); });
    }
    return trains;
}

std::unique_ptr<Recording> with_pulses(std::unique_ptr<Recording> recording,
                                       std::vector<PulseTrain> trains, std::uint64_t length) {
    return std::make_unique<PulsedRecording>(std::move(recording), std::move(trains), length);
}

ProbeIndex::ProbeIndex(const Harness& harness) : harness_(harness) {
    std::vector<Column> names;
    for (const Probe& probe : harness.probes) {
        names.push_back({probe.name, "", nullptr});
    }
    names_ = ColumnSet(std::move(names));
}

std::vector<Point> ProbeIndex::positions(std::string_view list) const {
    std::vector<Point> found;
    for (const std::string_view pattern : split(list, ',')) {
        const std::vector<std::size_t> matches = names_.matches(pattern);
        if (matches.empty()) {
            throw Error(
                "no probe matches " + quote(pattern),
                suggest(pattern, names_of(harness_.probes), "name the read-out's 'probes'"));
        }
        for (const std::size_t index : matches) {
            found.push_back(harness_.probes[index].position);
        }
    }
    return found;
}

BitReader::BitReader(const Readout& readout, const ProbeIndex& probes,
                     std::optional<std::uint64_t> clock, const Grid& grid)
    : grid_(grid),
      name_(readout.name),
      order_(readout.order),
      probes_(probes.positions(readout.probes.empty() ? name_ : readout.probes)) {
    const std::uint64_t width = readout.width.value_or(probes_.size());
    if (width > BitString::most || width % probes_.size() != 0) {
        throw Error(
            fmt::format("the read-out takes {} from {}", count_of(width, "bit"),
                        count_of(probes_.size(), "probe")),
            fmt::format("take as many from each probe, and at most {} in all", BitString::most));
    }
    gathered_.length = static_cast<std::uint8_t>(width);
    if (readout.clocked()) {
        beats_ = beats_of(readout, clock, width / probes_.size());
        window_ = readout.window.value_or(beats_->period);
        if (window_ > beats_->period) {
            throw Error(fmt::format("the window of {} is longer than the period of {}", window_,
                                    beats_->period),
                        "shorten it, or give a longer 'period'");
        }
    }
}

std::uint64_t BitReader::next_tick(std::uint64_t tick) const {
    if (tick >= end()) {
        return forever;
    }
    if (tick < beats_->start) {
        return beats_->start;
    }
    const std::uint64_t phase = (tick - beats_->start) % beats_->period;
    return tick + (phase + 1 < window_ ? 1 : beats_->period - phase);
}

void BitReader::see(std::uint64_t tick) {
    if (beats_ && tick >= beats_->start && tick <= end() &&
        (tick - beats_->start) % beats_->period < window_) {
        const std::uint64_t beat = (tick - beats_->start) / beats_->period;
        gathered_.word |= firing_probes() << (beat * probes_.size());
    }
}

std::uint64_t BitReader::end() const {
    return beats_ ? beats_->end() - beats_->period + window_ : 0;
}

std::string BitReader::definition() const {
    const Beats beats = beats_.value_or(Beats{});
    std::string text = fmt::format("{} {} {} {} {}", to_lower(name_), beats.start, beats.period,
                                   beats.count, window_);
    for (const Point probe : probes_) {
        text += fmt::format(" {},{}", probe.x, probe.y);
    }
    return text;
}

void BitReader::resume(std::uint64_t tick, std::optional<std::uint64_t> gathered) {
    if (!gathered && beats_ && beats_->start <= tick) {
        throw Error(
            fmt::format(
                "the snapshot's run had no read-out {} like this one, which has begun by then",
                quote(name_)),
            "resume it with the file and flags that it was saved with");
    }
    gathered_.word = gathered.value_or(0);
}

std::vector<Column> BitReader::columns() const {
    return {{.name = "bits." + name_,
             .meaning = "as they came",
             .read = [this] { return bits(); },
             .hidden = false,
             .kind = ColumnKind::text,
             .settled = end()},
            {.name = "number." + name_,
             .meaning = "the same bits",
             .read = [this] { return number(); },
             .hidden = false,
             .settled = end()}};
}

std::uint64_t BitReader::firing_probes() const {
    std::uint64_t word = 0;
    for (std::size_t i = 0; i < probes_.size(); ++i) {
        word |= grid_.at(probes_[i]) == Cell::head ? std::uint64_t{1} << i : 0;
    }
    return word;
}

BitString BitReader::bits() const {
    return beats_ ? gathered_ : BitString{firing_probes(), gathered_.length};
}

std::uint64_t BitReader::number() const {
    const auto [word, length] = bits();
    std::uint64_t reversed = 0;
    for (std::uint32_t i = 0; i < length; ++i) {
        reversed = (reversed << 1) | ((word >> i) & 1);
    }
    return order_ == BitOrder::lsb ? word : reversed;
}

}  // namespace ticktape
