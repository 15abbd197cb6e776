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
    return !take_tape_ticks(text).empty() && find_named(verbs, take_word(text)) != nullptr;
}

std::optional<TapeLine> read_tape_line(std::string_view text, std::uint64_t number, double rate) {
    text = trim(text.substr(0, text.find('#')));
    if (text.empty()) {
        return std::nullopt;
    }
    const std::string_view ticks = take_tape_ticks(text);
    if (ticks.empty()) {
        throw Error(fmt::format("{} does not start with a tick", quote(text)),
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
