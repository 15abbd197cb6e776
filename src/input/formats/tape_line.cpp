#include "input/formats/tape_line.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/cell_text.hpp"
#include "base/parse.hpp"
#include "base/spell.hpp"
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

/// An axis may have any name, but a word on a tape has no blank and no `#`.
std::string encode_name(std::string_view name) {
    std::string word;
    for (const char c : name) {
        const auto byte = static_cast<std::uint8_t>(c);
        word +=
            byte <= ' ' || c == '#' || c == '%' ? fmt::format("%{:02X}", byte) : std::string(1, c);
    }
    return word;
}

std::string decode_name(std::string_view word) {
    std::string name;
    for (std::size_t i = 0; i < word.size(); ++i) {
        const auto code = word[i] == '%' && i + 2 < word.size()
                              ? parse_word(fmt::format("0x{}", word.substr(i + 1, 2)))
                              : std::nullopt;
        name += code ? static_cast<char>(*code) : word[i];
        i += code ? 2U : 0U;
    }
    return name;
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
                {decode_name(arguments[0]), read_finite<float>(arguments[1], "the axis")}};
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
    // Adding to 0 would lose the sign of -0.
    const auto add = [](float& total, float part) { total = total == 0 ? part : total + part; };
    if (verb == TapeVerb::move) {
        add(input.mouse_dx, effect.mouse_dx);
        add(input.mouse_dy, effect.mouse_dy);
    } else if (verb == TapeVerb::wheel) {
        add(input.wheel, effect.wheel);
    }
    for (const Axis& axis : effect.axes) {
        input.set_axis(axis.name, axis.value);
    }
    input.edits.insert(input.edits.end(), effect.edits.begin(), effect.edits.end());
}

std::vector<std::string> tape_actions(const Input& input) {
    const auto is_set = [](float value) { return value != 0 || std::signbit(value); };
    std::vector<std::string> actions;
    if (!input.keys.empty()) {
        actions.push_back("hold " + key_names(input.keys));
    }
    if (is_set(input.mouse_dx) || is_set(input.mouse_dy)) {
        actions.push_back(
            fmt::format("move {} {}", spelled(input.mouse_dx), spelled(input.mouse_dy)));
    }
    if (is_set(input.wheel)) {
        actions.push_back("wheel " + spelled(input.wheel));
    }
    for (const Axis& axis : input.axes) {
        actions.push_back(fmt::format("axis {} {}", encode_name(axis.name), spelled(axis.value)));
    }
    for (const CellEdit& edit : input.edits) {
        actions.push_back("set " + edit_text(edit));
    }
    return actions;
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
