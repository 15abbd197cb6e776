#include "circuit/harness.hpp"

#include <fmt/format.h>

#include "base/cell_text.hpp"
#include "base/keyed.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

void check_name(std::string_view assignment) {
    const std::string_view name = trim(take_until(assignment, '='));
    if (name.find_first_of(",*?") != std::string_view::npos) {
        throw Error(fmt::format("no column list could select {}", quote(name)),
                    "leave commas, stars and question marks out of its name");
    }
}

/// Blanks, commas and underscores only group the bits.
std::string read_bit_string(std::string_view text) {
    std::string bits(text);
    std::erase_if(bits, [](char c) { return is_space(c) || c == '_' || c == ','; });
    if (bits.empty() || bits.find_first_not_of("01") != std::string::npos) {
        throw Error("the bits are " + quote(text), "write 0s and 1s, such as \"0110\"");
    }
    return bits;
}

BitOrder read_order(std::string_view text) {
    if (!equal_ignoring_case(text, "lsb") && !equal_ignoring_case(text, "msb")) {
        throw Error("the order is " + quote(text),
                    "write lsb or msb, for the bit that comes first");
    }
    return equal_ignoring_case(text, "lsb") ? BitOrder::lsb : BitOrder::msb;
}

constexpr auto set_start = [](auto& item, std::string_view text) {
    item.start = read_count(text, "the start", 1);
};
constexpr auto set_period = [](auto& item, std::string_view text) {
    item.period = read_count(text, "the period", 1);
};
constexpr auto set_width = [](auto& item, std::string_view text) {
    item.width = read_count(text, "the width", 1);
};
constexpr auto set_order = [](auto& item, std::string_view text) { item.order = read_order(text); };

constexpr auto port_keys = std::to_array<ItemKey<Port>>({
    {"at", [](Port& port, std::string_view text) { port.position = read_point(text); }},
    {"bits", [](Port& port, std::string_view text) { port.bits = read_bit_string(text); }},
    {"number",
     [](Port& port, std::string_view text) { port.number = read_word(text, "the number"); }},
    {"width", set_width},
    {"start", set_start},
    {"period", set_period},
    {"order", set_order},
});

constexpr auto readout_keys = std::to_array<ItemKey<Readout>>({
    {"probes", [](Readout& readout, std::string_view text) { readout.probes = text; }},
    {"width", set_width},
    {"start", set_start},
    {"period", set_period},
    {"window", [](Readout& readout,
                  std::string_view text) { readout.window = read_count(text, "the window", 1); }},
    {"order", set_order},
});

}  // namespace

void Harness::set_probe(std::string_view assignment, const Location& where) {
    check_name(assignment);
    const auto [name, position] = read_pair(assignment, '=', "NAME=X,Y");
    const Probe probe{std::string(name), read_point(position), where};
    const Probe* const earlier = probes.find(name);
    if (earlier != nullptr && earlier->where.source == where.source) {
        throw Error("there are two probes named " + quote(name), "rename one");
    }
    probes.obtain(name, where) = probe;
}

void Harness::set_port(std::string_view assignment, const Location& where) {
    check_name(assignment);
    // A flag that feeds a port replaces what the replay feeds it.
    std::string_view key = trim(assignment.substr(0, assignment.find('=')));
    if (!replaced_port_key(key).empty()) {
        Port& port = ports.obtain(take_until(key, '.'), where);
        if (port.where.source != where.source) {
            port.bits.clear();
            port.number.reset();
            port.where = where;
        }
    }
    assign_key(ports, port_keys, assignment, where);
}

void Harness::set_readout(std::string_view assignment, const Location& where) {
    check_name(assignment);
    assign_key(readouts, readout_keys, assignment, where);
}

std::string Harness::column_list() const {
    return fmt::format("{}probe{}", ports.empty() ? "" : "port,",
                       readouts.empty() ? "" : ",bits,number");
}

bool Harness::has_schedule() const {
    const auto feeds = [](const Port& port) { return port.number || !port.bits.empty(); };
    const auto waits = [](const Readout& readout) { return readout.clocked(); };
    return std::any_of(ports.begin(), ports.end(), feeds) ||
           std::any_of(readouts.begin(), readouts.end(), waits);
}

Beats beats_of(const Framing& framing, std::optional<std::uint64_t> clock, std::uint64_t count) {
    if (!framing.period && !clock && count > 1) {
        throw Error("nothing says how many ticks a bit takes", "give a 'clock', or a 'period'");
    }
    const Beats beats{framing.start.value_or(1), framing.period.value_or(clock.value_or(1)), count};
    if (count > (INT64_MAX - beats.start) / beats.period) {
        throw Error("the last bit comes after tick 2^63",
                    "use an earlier start or a shorter period");
    }
    return beats;
}

std::string replaced_port_key(std::string_view key) {
    const std::string port(take_until(key, '.'));
    if (equal_ignoring_case(key, "bits")) {
        return port + ".number";
    }
    return equal_ignoring_case(key, "number") ? port + ".bits" : "";
}

}  // namespace ticktape
