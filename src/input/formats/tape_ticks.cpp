#include "input/formats/tape_ticks.hpp"

#include <algorithm>
#include <optional>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/parse.hpp"
#include "base/text.hpp"
#include "input/exact_time.hpp"

namespace ticktape {
namespace {

bool is_in_seconds(std::string_view text) {
    return !text.empty() && to_lower(text.back()) == 's';
}

/// `0.5s` or `500ms`.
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

}  // namespace ticktape
