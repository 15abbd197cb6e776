#include "input/terms.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"

namespace ticktape {

Key read_key(std::string_view name) {
    if (const std::optional<Key> key = Key::find(name)) {
        return *key;
    }
    // People write "shift" or "ctrl" for the left one.
    const std::string left = "left_" + (to_lower(name) == "ctrl" ? "control" : to_lower(name));
    throw Error("unknown key " + quote(name),
                suggest(Key::find(left) ? left : name, Key::names,
                        "use raylib's names without KEY_, such as w, 1, space or left_control"));
}

Key read_button(std::string_view name) {
    constexpr std::string_view prefix = "mouse_";
    const std::string_view bare = name.substr(starts_with_ignoring_case(name, prefix) ? 6 : 0);
    if (const std::optional<Key> key = Key::find(std::string(prefix).append(bare))) {
        return *key;
    }
    std::vector<std::string_view> buttons;
    for (const std::string_view known : Key::names) {
        if (known.starts_with(prefix)) {
            buttons.push_back(known.substr(prefix.size()));
        }
    }
    throw Error("unknown mouse button " + quote(name), suggest(bare, buttons));
}

std::string key_names(const KeySet& keys) {
    std::string names;
    for (std::size_t i = 0; i < Key::names.size(); ++i) {
        if (keys.contains(Key::at(i))) {
            names.append(names.empty() ? 0 : 1, ' ').append(Key::names[i]);
        }
    }
    return names;
}

double read_rate(std::string_view text) {
    std::string_view divisor = text;
    const double dividend = parse_finite<double>(trim(take_until(divisor, '/'))).value_or(0);
    const bool fraction = text.find('/') != std::string_view::npos;
    const double rate = dividend / (fraction ? parse_finite<double>(trim(divisor)).value_or(0) : 1);
    if (std::isnan(rate) || rate < 1e-3 || rate > 1e9) {
        throw Error("the rate is " + quote(text),
                    "write ticks per second, from 0.001 to 1e9, such as 60 or 60000/1001");
    }
    return rate;
}

std::string rate_comment(std::optional<double> rate) {
    return rate ? fmt::format("# rate={}\n", spelled(*rate)) : "";
}

std::optional<double> read_rate_comment(std::string_view line) {
    // A spreadsheet pads the line with separators, and may quote it.
    line = trim(line.substr(0, line.find_last_not_of(",;\t|\" ") + 1));
    line.remove_prefix(line.starts_with('"') ? 1 : 0);
    const std::size_t equals = line.find_first_of("=:");
    if (!line.starts_with('#') || equals == std::string_view::npos ||
        !equal_ignoring_case(trim(line.substr(1, equals - 1)), "rate")) {
        return std::nullopt;
    }
    std::string value = to_lower(trim(line.substr(equals + 1)));
    value.resize(value.size() - (value.ends_with("hz") ? 2 : 0));
    std::replace(value.begin(), value.end(), ',', '.');
    return read_rate(value);
}

}  // namespace ticktape
