#include "run/exec/greeting.hpp"

#include <algorithm>
#include <cstdint>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "input/terms.hpp"

namespace ticktape {
namespace {

constexpr std::int64_t protocol_version = 1;

void require_known_version(InputFile& file) {
    std::string_view line;
    while (line.empty() && !file.peek(1).empty()) {
        line = trim(file.next_line().value_or(""));
    }
    const bool is_named = equal_ignoring_case(take_word(line), "ticktape");
    const std::int64_t version = parse_integer(trim(line)).value_or(0);
    if (!is_named || version < 1) {
        throw Error(file.location(), "this names no version of the protocol",
                    fmt::format("start it with the line 'ticktape {}'", protocol_version));
    }
    if (version > protocol_version) {
        throw Error(file.location(),
                    fmt::format("the program speaks version {} of the protocol, and this ticktape "
                                "up to {}",
                                version, protocol_version),
                    "use a newer ticktape, or the kit that came with this one");
    }
}

/// Reads `NAME` or `NAME LEAST MOST`.
ListedControl read_listed_control(std::string_view text) {
    const std::string name = to_lower(take_word(text));
    const std::optional<Channel> motion = find_motion(name);
    ListedControl control{motion ? *motion : read_control(name)};
    if (trim(text).empty()) {
        return control;
    }
    const auto least = read_finite<float>(take_word(text), "the least value");
    const auto most = read_finite<float>(trim(text), "the greatest value");
    if (least >= most) {
        throw Error(fmt::format("the range of {} is empty", quote(name)),
                    "give the least value first");
    }
    control.range = {least, most};
    return control;
}

}  // namespace

bool Greeting::lists(const Channel& channel) const {
    return std::ranges::count(controls, channel, &ListedControl::channel) > 0;
}

std::string Greeting::advice_on(const Channel& channel) const {
    constexpr std::string_view usual = "check the spelling; --remap FROM=TO renames a control";
    if (controls.empty() || lists(channel)) {
        return std::string(usual);
    }
    std::vector<std::string> names;
    names.reserve(controls.size());
    for (const ListedControl& control : controls) {
        names.push_back(control.channel.control_name());
    }
    return without_controls(
        suggest(channel.control_name(), std::vector<std::string_view>(names.begin(), names.end())));
}

Greeting read_greeting(InputFile file) {
    if (file.peek(limits::greeting_bytes + 1).size() > limits::greeting_bytes) {
        throw Error(file.whole(),
                    fmt::format("this is past the limit of {} bytes", limits::greeting_bytes),
                    "write only the lines that the protocol has");
    }
    require_known_version(file);
    Greeting greeting;
    // Other lines are ignored, so that a later kit can offer more.
    while (std::optional<std::string_view> line = file.next_line()) {
        const std::string word = to_lower(take_word(*line));
        if (word == "rollback") {
            greeting.can_roll_back = true;
        } else if (word == "parameters") {
            greeting.takes_parameters = true;
        } else if (word == "control") {
            greeting.controls.push_back(
                blame(file.location(), [&] { return read_listed_control(*line); }));
        } else if (word == "rate") {
            greeting.rate = blame(file.location(), [&] { return read_rate(trim(*line)); });
        } else if (word == "fail-on") {
            blame(file.location(),
                  [&] { greeting.fail_on.emplace_back(std::string(trim(*line))); });
        }
    }
    return greeting;
}

}  // namespace ticktape
