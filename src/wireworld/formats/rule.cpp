#include "wireworld/formats/rule.hpp"

#include <cstddef>
#include <cstdint>
#include <vector>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/parse.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

Topology read_topology(std::string_view text) {
    const char kind = to_lower(text.front());
    const auto refuse = [&](std::string_view what) {
        return Error(fmt::format("the grid {} is {}", quote(text), what),
                     "use an unbounded plane, a bounded one (:Pw,h) or a torus (:Tw,h)");
    };
    switch (kind) {
        case 'p':
        case 't': break;
        case 'k': throw refuse("a Klein bottle");
        case 'c': throw refuse("a cross-surface");
        case 's': throw refuse("a sphere");
        default: throw refuse("of an unknown kind");
    }
    if (kind == 't' && text.find_first_of("+-") != std::string_view::npos) {
        throw refuse("a shifted torus");
    }
    // As in Golly, a missing width is unbounded, and a missing height is the width.
    const std::vector<std::string_view> sides = split(text.substr(1), ',');
    const std::uint64_t width =
        sides.front().empty() ? 0 : read_count(sides.front(), "the grid's width");
    const std::uint64_t height =
        sides.back().empty() ? width : read_count(sides.back(), "the grid's height");
    if (sides.size() > 2 || std::max(width, height) >= Point::limit) {
        throw refuse("of an impossible size");
    }
    return {static_cast<std::int64_t>(width), static_cast<std::int64_t>(height),
            kind == 't' && (width != 0 || height != 0)};
}

}  // namespace

Topology read_rule(std::string_view rule) {
    // Golly reads a rule up to the first blank, and drops a comma at its end.
    rule = trim(rule);
    if (const std::size_t blank = rule.find_first_of(" \t");
        blank != std::string_view::npos &&
        rule.find_first_of(":0123456789", blank) == std::string_view::npos) {
        rule = rule.substr(0, blank);
    }
    rule.remove_suffix(rule.ends_with(',') ? 1 : 0);
    const std::string_view name = trim(take_until(rule, ':'));
    if (!equal_ignoring_case(name, "WireWorld")) {
        throw Error(fmt::format("the rule is {}, which is not Wireworld", quote(name)),
                    "give a pattern whose rule is WireWorld");
    }
    return trim(rule).empty() ? Topology{} : read_topology(trim(rule));
}

std::string rule_string(const Topology& topology) {
    if (!topology.bounded()) {
        return "WireWorld";
    }
    return fmt::format("WireWorld:{}{},{}", topology.wraps ? 'T' : 'P', topology.width,
                       topology.height);
}

void check_pattern(const Grid& grid, bool names_rule) {
    if (!names_rule && grid.count(Cell::conductor) + grid.count(Cell::tail) == 0) {
        throw Error("the file names no rule and has no wire, so it is most likely Life (B3/S23)",
                    "if it is Wireworld, name that rule in its header");
    }
    if (!grid.topology().bounded()) {
        return;
    }
    const Rect box = grid.bounding_box();
    if (!grid.topology().contains({box.left, box.top}) ||
        (box.width != 0 &&
         !grid.topology().contains({box.left + box.width - 1, box.top + box.height - 1}))) {
        throw Error(
            fmt::format("the cells, {} by {} from ({}, {}), do not fit in the grid of {}",
                        box.width, box.height, box.left, box.top, rule_string(grid.topology())),
            "enlarge the grid or move the pattern");
    }
}

}  // namespace ticktape
