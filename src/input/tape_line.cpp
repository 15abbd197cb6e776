#include "input/tape_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ticktape/error.hpp>

#include "base/parse.hpp"
#include "base/text.hpp"
#include "input/terms.hpp"

namespace ticktape {
namespace {

struct Verb {
    std::string_view name;
    TapeVerb verb;
    std::string_view arguments;
};

constexpr auto verbs = std::to_array<Verb>({
    {"hold", TapeVerb::hold, "KEY..."},
    {"move", TapeVerb::move, "DX DY"},
    {"wheel", TapeVerb::wheel, "NOTCHES"},
    {"axis", TapeVerb::axis, "NAME VALUE"},
    {"set", TapeVerb::set, "X Y STATE"},
    {"end", TapeVerb::end, ""},
});

/// Removes `FIRST`, `FIRST-LAST` or `FIRST-LAST/PERIOD` from `text`. It may have blanks in it.
std::string_view take_ticks(std::string_view& text) {
    const std::string_view all = trim(text);
    text = all;
    for (std::string_view rest = all; !rest.empty(); text = rest) {
        const char first = take_word(rest).front();
        if (!is_digit(first) && first != '-' && first != '/') {
            break;
        }
    }
    return trim(all.substr(0, all.size() - text.size()));
}

void read_ticks(std::string_view text, TapeLine& line) {
    const std::size_t slash = text.find('/');
    const std::string_view range = text.substr(0, slash);
    const std::size_t dash = range.find('-', 1);
    line.first = read_count(trim(range.substr(0, dash)), "the tick", 1);
    line.last = dash == std::string_view::npos
                    ? line.first
                    : read_count(trim(range.substr(dash + 1)), "the last tick", 1);
    if (line.last < line.first) {
        throw Error(fmt::format("the ticks {} are out of order", quote(range)),
                    "write the earlier one first");
    }
    if (slash != std::string_view::npos) {
        if (dash == std::string_view::npos) {
            throw Error(fmt::format("{} has no last tick", quote(text)), "write FIRST-LAST/PERIOD");
        }
        line.period = read_count(trim(text.substr(slash + 1)), "the period", 1);
    }
}

Input read_effect(TapeVerb verb, std::span<const std::string_view> arguments) {
    Input effect;
    switch (verb) {
        case TapeVerb::hold:
            for (const std::string_view name : arguments) {
                effect.keys.set(read_key(name));
            }
            break;
        case TapeVerb::move:
            effect.mouse_dx = read_finite<float>(arguments[0], "dx");
            effect.mouse_dy = read_finite<float>(arguments[1], "dy");
            break;
        case TapeVerb::wheel: effect.wheel = read_finite<float>(arguments[0], "the wheel"); break;
        case TapeVerb::axis:
            effect.axes = {
                {std::string(arguments[0]), read_finite<float>(arguments[1], "the axis")}};
            break;
        case TapeVerb::set:
            effect.edits = {{read_point(arguments[0], arguments[1]), read_cell(arguments[2])}};
            break;
        case TapeVerb::end: break;
    }
    return effect;
}

}  // namespace

void TapeLine::apply(Input& input) const {
    input.keys |= effect.keys;
    input.mouse_dx += effect.mouse_dx;
    input.mouse_dy += effect.mouse_dy;
    input.wheel += effect.wheel;
    for (const Axis& axis : effect.axes) {
        input.set_axis(axis.name, axis.value);
    }
    input.edits.insert(input.edits.end(), effect.edits.begin(), effect.edits.end());
}

bool looks_like_tape_line(std::string_view text) {
    return !take_ticks(text).empty() && find_named(verbs, take_word(text)) != nullptr;
}

std::optional<TapeLine> read_tape_line(std::string_view text, std::uint64_t number) {
    text = trim(text.substr(0, text.find('#')));
    if (text.empty()) {
        return std::nullopt;
    }
    TapeLine line;
    line.number = number;
    const std::string_view ticks = take_ticks(text);
    if (ticks.empty()) {
        throw Error(fmt::format("{} does not start with a tick", quote(text)),
                    "write a line like '1-90 hold w', or start a comment with #");
    }
    read_ticks(ticks, line);

    const std::string_view name = take_word(text);
    const Verb* const verb = find_named(verbs, name);
    if (verb == nullptr) {
        throw Error(name.empty() ? "nothing follows the ticks" : "unknown action " + quote(name),
                    suggest(name, names_of(verbs)));
    }
    line.verb = verb->verb;
    std::string spaced(text);
    if (line.verb == TapeVerb::hold) {
        std::replace(spaced.begin(), spaced.end(), ',', ' ');
    }
    const std::vector<std::string_view> arguments = words(spaced);
    if (line.verb == TapeVerb::hold ? arguments.empty()
                                    : arguments.size() != words(verb->arguments).size()) {
        throw Error(
            fmt::format("'{}' has {}", verb->name, count_of(arguments.size(), "argument")),
            fmt::format("write '{}'", trim(fmt::format("{} {}", verb->name, verb->arguments))));
    }
    if (line.verb == TapeVerb::end && line.first != line.last) {
        throw Error("'end' has a range of ticks", "give it one tick");
    }
    line.effect = read_effect(line.verb, arguments);
    return line;
}

}  // namespace ticktape
