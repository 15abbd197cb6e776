#include "input/formats/tape_line.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/cell_text.hpp"
#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "input/formats/session.hpp"
#include "input/terms.hpp"
#include "input/timing.hpp"

namespace ticktape {
namespace {

bool is_in_seconds(std::string_view text) {
    return !text.empty() && to_lower(text.back()) == 's';
}

/// Reads seconds, written as `0.5s` or `500ms`.
Fraction read_moment(std::string_view text) {
    constexpr double most_seconds = 1e9;
    if (!is_in_seconds(text) && text != "0") {
        throw Error(quote(text) + " has no unit, but the other end of its span has",
                    "write both in seconds, as in 1s-1.5s, or both in ticks");
    }
    std::string number = to_lower(text);
    if (number.ends_with("ms")) {
        number.replace(number.size() - 2, 2, "e-3");
    } else if (number.ends_with('s')) {
        number.pop_back();
    }
    const double seconds = parse_finite<double>(number).value_or(-1);
    if (seconds < 0 || seconds > most_seconds) {
        throw Error("the time is " + quote(text), "write from 0s to 1e9s, such as 0.5s or 250ms");
    }
    return as_fraction(seconds);
}

TickClock clock_at(Fraction moment, double rate) {
    TickClock clock(rate);
    clock.advance(moment);
    return clock;
}

std::uint64_t read_period(std::string_view text, double rate) {
    if (!is_in_seconds(text)) {
        return read_count(text, "the period", 1);
    }
    const TickClock clock = clock_at(read_moment(text), rate);
    if (clock.ticks_begun() == clock.tick() || clock.ticks_begun() == 0) {
        throw Error(fmt::format("the period {} is no whole number of ticks at {} a second",
                                quote(text), rate),
                    "give it in ticks");
    }
    return clock.ticks_begun();
}

Error out_of_order(std::string_view first, std::string_view last) {
    return {fmt::format("the ticks {} are out of order", quote(fmt::format("{}-{}", first, last))),
            "write the earlier one first"};
}

TapeTicks read_span_of_seconds(std::string_view first, std::string_view last, double rate) {
    const Fraction start = read_moment(first);
    const Fraction end = read_moment(last);
    if (end.value() < start.value()) {
        throw out_of_order(first, last);
    }
    const std::uint64_t first_tick = clock_at(start, rate).ticks_begun() + 1;
    return {first_tick, std::max(first_tick, clock_at(end, rate).ticks_begun()), 1, true};
}

TapeTicks read_span_of_ticks(std::string_view first, std::string_view last) {
    const TapeTicks ticks{read_count(first, "the tick", 1), read_count(last, "the last tick", 1)};
    if (ticks.last < ticks.first) {
        throw out_of_order(first, last);
    }
    return ticks;
}

}  // namespace

std::string_view take_tape_ticks(std::string_view& text) {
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

TapeTicks read_tape_ticks(std::string_view text, double rate) {
    const std::size_t slash = text.find('/');
    const std::string_view range = text.substr(0, slash);
    const std::size_t dash = range.find('-', 1);
    const bool has_last = dash != std::string_view::npos;
    const std::string_view first = trim(range.substr(0, dash));
    const std::string_view last = has_last ? trim(range.substr(dash + 1)) : first;
    TapeTicks ticks = is_in_seconds(first) || is_in_seconds(last)
                          ? read_span_of_seconds(first, last, rate)
                          : read_span_of_ticks(first, last);
    if (slash != std::string_view::npos) {
        if (!has_last) {
            throw Error(fmt::format("{} has no last tick", quote(text)), "write FIRST-LAST/PERIOD");
        }
        ticks.period = read_period(trim(text.substr(slash + 1)), rate);
    }
    return ticks;
}

TapeTicks read_tape_end(std::string_view text, double rate) {
    TapeTicks ticks = read_tape_ticks(text, rate);
    if (ticks.first != ticks.last) {
        throw Error("'end' has a range of ticks", "give it one tick");
    }
    if (ticks.in_seconds) {
        ticks.first = ticks.last = std::max<std::uint64_t>(ticks.first - 1, 1);
    }
    return ticks;
}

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
    {"dt", TapeVerb::dt, "SECONDS"},
    {"end", TapeVerb::end, ""},
});

void read_effect(std::span<const std::string_view> arguments, TapeLine& line) {
    Input& effect = line.effect;
    switch (line.verb) {
        case TapeVerb::hold:
            for (const std::string_view name : arguments) {
                line.buttons.push_back(read_button_control(name));
            }
            break;
        case TapeVerb::move:
            effect.mouse_dx = read_finite<float>(arguments[0], "dx");
            effect.mouse_dy = read_finite<float>(arguments[1], "dy");
            break;
        case TapeVerb::wheel: effect.wheel = read_finite<float>(arguments[0], "the wheel"); break;
        case TapeVerb::axis:
            effect.axes = {
                {name_of_word(arguments[0]), read_finite<float>(arguments[1], "the axis")}};
            break;
        case TapeVerb::set:
            effect.edits = {{read_point(arguments[0], arguments[1]), read_cell(arguments[2])}};
            break;
        case TapeVerb::dt: effect.dt = read_frame_time(arguments[0]); break;
        case TapeVerb::end: break;
    }
}

void read_arguments(const Verb& verb, std::string text, TapeLine& line) {
    const bool is_hold = line.verb == TapeVerb::hold;
    if (is_hold) {
        std::ranges::replace(text, ',', ' ');
    }
    std::vector<std::string_view> arguments = words(text);
    const bool is_motion = line.verb == TapeVerb::move || line.verb == TapeVerb::wheel;
    if (is_motion && !arguments.empty()) {
        if (const std::optional<std::uint32_t> player = read_player(arguments.front())) {
            line.player = *player;
            arguments.erase(arguments.begin());
        }
    }
    if (is_hold ? arguments.empty() : arguments.size() != words(verb.arguments).size()) {
        throw Error(
            fmt::format("'{}' has {}", verb.name, count_of(arguments.size(), "argument")),
            fmt::format("write '{}'", trim(fmt::format("{} {}", verb.name, verb.arguments))));
    }
    read_effect(arguments, line);
}

void add_motion_of(const TapeLine& line, Input& own) {
    // Adding to 0 would lose the sign of -0.
    const auto add = [](float& total, float part) {
        total = total == 0 ? part : total + part;
        if (!std::isfinite(total)) {
            throw Error("the motion adds up to infinity", "use smaller numbers");
        }
    };
    if (line.verb == TapeVerb::move) {
        add(own.mouse_dx, line.effect.mouse_dx);
        add(own.mouse_dy, line.effect.mouse_dy);
    } else if (line.verb == TapeVerb::wheel) {
        add(own.wheel, line.effect.wheel);
    }
}

void describe_motion(const Input& own, std::uint32_t player, std::vector<std::string>& actions) {
    const auto is_set = [](float value) { return value != 0 || std::signbit(value); };
    const std::string who = player == 1 ? "" : fmt::format("p{} ", player);
    if (is_set(own.mouse_dx) || is_set(own.mouse_dy)) {
        actions.push_back(
            fmt::format("move {}{} {}", who, spelled(own.mouse_dx), spelled(own.mouse_dy)));
    }
    if (is_set(own.wheel)) {
        actions.push_back(fmt::format("wheel {}{}", who, spelled(own.wheel)));
    }
}

}  // namespace

void TapeLine::apply(Input& input) const {
    for (const Channel& button : buttons) {
        button.set(input, 1);
    }
    if (player == 1) {
        add_motion_of(*this, input);
    } else {
        Input own = input.player(player);
        add_motion_of(*this, own);
        input.set_player(player, std::move(own));
    }
    for (const Axis& axis : effect.axes) {
        input.set_axis(axis.name, axis.value);
    }
    input.edits.insert(input.edits.end(), effect.edits.begin(), effect.edits.end());
    if (effect.dt) {
        input.dt = effect.dt;
    }
}

std::vector<std::string> tape_actions(const Input& input) {
    std::vector<std::string> actions;
    for (const Channel& button : buttons_of(input)) {
        actions.resize(1, "hold");
        actions.front().append(" ").append(button.control_name());
    }
    for (std::uint32_t player = 1; player <= input.others.size() + 1; ++player) {
        describe_motion(input.player(player), player, actions);
    }
    for (const Axis& axis : axes_of_all(input)) {
        actions.push_back(fmt::format("axis {} {}", name_as_word(axis.name), spelled(axis.value)));
    }
    for (const CellEdit& edit : input.edits) {
        actions.push_back("set " + edit_text(edit));
    }
    if (input.dt) {
        actions.push_back("dt " + spelled(*input.dt));
    }
    return actions;
}

bool looks_like_tape_line(std::string_view text) {
    const bool is_of_session = is_session_line(text);
    return !take_tape_ticks(text).empty() &&
           (is_of_session || find_named(verbs, take_word(text)) != nullptr);
}

std::optional<TapeLine> read_tape_line(std::string_view text, std::uint64_t number, double rate) {
    text = trim(text.substr(0, text.find('#')));
    if (text.empty()) {
        return std::nullopt;
    }
    const std::string_view ticks = take_tape_ticks(text);
    if (ticks.empty()) {
        throw Error("the line does not start with a tick",
                    "write a line like '1-90 hold w', or start a comment with #");
    }
    const std::string_view name = take_word(text);
    const Verb* const verb = find_named(verbs, name);
    const bool is_end = verb != nullptr && verb->verb == TapeVerb::end;
    TapeLine line;
    static_cast<TapeTicks&>(line) =
        is_end ? read_tape_end(ticks, rate) : read_tape_ticks(ticks, rate);
    if (verb == nullptr) {
        throw Error(name.empty() ? "nothing follows the ticks" : "unknown action " + quote(name),
                    suggest(name, names_of(verbs)));
    }
    line.number = number;
    line.verb = verb->verb;
    read_arguments(*verb, std::string(text), line);
    return line;
}

}  // namespace ticktape
