#include "input/excerpt.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "input/formats/tape_line.hpp"

namespace ticktape {
namespace {

std::string describe_presses(const Input& before, const Input& after) {
    std::vector<Channel> changed;
    std::ranges::set_symmetric_difference(buttons_of(before), buttons_of(after),
                                          std::back_inserter(changed));
    std::vector<std::string> changes;
    changes.reserve(changed.size());
    for (const Channel& button : changed) {
        changes.push_back(fmt::format("{} {}", without_controls(button.control_name()),
                                      button.get(after) != 0 ? "pressed" : "released"));
    }
    return changes.empty() ? "" : fmt::format("# {}", fmt::join(changes, ", "));
}

}  // namespace

std::string describe_input_around(Recording& recording, std::uint64_t tick) {
    const std::uint64_t first = std::max<std::uint64_t>(tick, 3) - 2;
    const std::uint64_t last = tick + 1;
    AlignedText table;
    Input input;
    Input before;
    std::uint64_t now = 1;
    for (std::uint64_t ticks = 0; now <= last && (ticks = recording.next(input)) > 0;
         now += ticks) {
        for (std::uint64_t row = std::max(now, first); row <= std::min(now + ticks - 1, last);
             ++row) {
            std::vector<std::string> actions = tape_actions(input);
            actions.resize(std::min<std::size_t>(actions.size(), 6));
            table.add({fmt::format("{} {}", row == tick ? '>' : ' ', row),
                       actions.empty()
                           ? "nothing"
                           : without_controls(fmt::format("{}", fmt::join(actions, "; "))),
                       row == now ? describe_presses(before, input) : ""});
        }
        before = input;
    }
    if (now <= tick) {
        return fmt::format("The input ends at tick {}, before tick {}.\n", now - 1, tick);
    }
    return fmt::format("Input around tick {}:\n{}", tick, table.text());
}

}  // namespace ticktape
