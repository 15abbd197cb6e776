#include "run/exec/greeting.hpp"

#include <cstdint>
#include <optional>
#include <string>

#include <fmt/format.h>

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

}  // namespace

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
