#include "circuit/bit_reader.hpp"

#include <cstddef>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>
#include <ticktape/wireworld/grid.hpp>

#include "base/text.hpp"

namespace ticktape {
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
             .settled = end(),
             .kind = ColumnKind::text},
            {"number." + name_, "the same bits", [this] { return number(); }, false, end()}};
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
