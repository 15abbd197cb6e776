#include "tools/sweep/spread.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <fmt/format.h>

#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "base/value.hpp"
#include "verify/expression/number.hpp"

namespace ticktape {
namespace {

/// The combinations with the lowest and the highest value of a group.
struct Extremes {
    std::uint64_t low = 0;
    std::uint64_t high = 0;
};

bool is_compared(const Varied& varied, const Variations& variations) {
    return varied.is_of_timing() ||
           std::ranges::none_of(variations.varied(), &Varied::is_of_timing);
}

std::uint64_t group_of(std::uint64_t combination, const Variations& variations) {
    const std::vector<std::size_t> places = variations.places_of(combination);
    std::uint64_t group = 0;
    for (std::size_t i = 0; i < places.size(); ++i) {
        if (const Varied& varied = variations.varied()[i]; !is_compared(varied, variations)) {
            group = group * varied.values.size() + places[i];
        }
    }
    return group;
}

/// Integers are subtracted exactly.
double excess_of(const Value& high, const Value& low) {
    return calculate(Operation::subtract, number_of(high), number_of(low)).nearest;
}

double width_between(const Value& low, const Value& high, const SpreadLimit& limit) {
    const double width = excess_of(high, low);
    if (width == 0 || !limit.is_percent) {
        return width;
    }
    return width / std::min(std::abs(to_double(low)), std::abs(to_double(high))) * 100;
}

SpreadLimit read_spread_limit(std::string_view text, const Sweep& sweep) {
    auto [name, most] = read_pair(text, '=', "MEASURE=5% or MEASURE=0.1");
    const std::vector<std::string_view> known(sweep.measures.begin(), sweep.measures.end());
    const std::string wanted = to_lower(name);
    const auto measure =
        std::ranges::find(known, wanted, [](std::string_view own) { return to_lower(own); });
    if (measure == known.end()) {
        throw Error("there is no measure " + quote(name), suggest(name, known, "pass --measure"));
    }
    const bool is_percent = most.ends_with('%');
    most.remove_suffix(is_percent ? 1 : 0);
    const auto amount = read_finite<double>(trim(most), "the spread");
    if (amount < 0) {
        throw Error("the spread is " + quote(most), "write 0 or more");
    }
    const auto has_several = [&](const Varied& varied) {
        return is_compared(varied, sweep.variations) && varied.values.size() > 1;
    };
    if (std::ranges::none_of(sweep.variations.varied(), has_several)) {
        throw Error("it would have only one run to compare each time",
                    "vary something, as in --vary rate=30,60,144");
    }
    return {static_cast<std::size_t>(measure - known.begin()), amount, is_percent};
}

}  // namespace

std::vector<SpreadLimit> read_spread_limits(std::span<const std::string> texts,
                                            const Sweep& sweep) {
    std::vector<SpreadLimit> limits;
    for (const std::string& text : texts) {
        limits.push_back(blame({"--spread"}, [&] { return read_spread_limit(text, sweep); }));
    }
    return limits;
}

Spread spread_of(const Sweep& sweep, const SpreadLimit& limit) {
    const std::string& name = sweep.measures[limit.measure];
    const auto cell = [&](std::uint64_t row) { return sweep.rows[row].measures[limit.measure]; };
    std::map<std::uint64_t, Extremes> groups;
    for (std::uint64_t row = 0; row < sweep.rows.size(); ++row) {
        if (!std::isfinite(to_double(cell(row)))) {
            return {
                name, false,
                fmt::format("{} has no finite value at {}.", name, sweep.variations.text_of(row))};
        }
        Extremes& group =
            groups.try_emplace(group_of(row, sweep.variations), Extremes{row, row}).first->second;
        if (excess_of(cell(row), cell(group.low)) < 0) {
            group.low = row;
        }
        if (excess_of(cell(row), cell(group.high)) > 0) {
            group.high = row;
        }
    }
    const auto width_of = [&](const auto& entry) {
        return width_between(cell(entry.second.low), cell(entry.second.high), limit);
    };
    const auto& widest = *std::ranges::max_element(groups, {}, width_of);
    const auto [low, high] = widest.second;
    const bool holds = width_of(widest) <= limit.most;
    const std::string_view unit = limit.is_percent ? "%" : "";
    const std::string verdict =
        fmt::format("{} varies by {:.4g}{}, {} {}{}", name, width_of(widest), unit,
                    holds ? "within" : "more than", spelled(limit.most), unit);
    if (low == high) {
        return {name, holds, verdict + '.'};
    }
    return {name, holds,
            fmt::format("{}: from {} at {} to {} at {}.", verdict, spelled(cell(low)),
                        sweep.variations.text_of(low), spelled(cell(high)),
                        sweep.variations.text_of(high))};
}

}  // namespace ticktape
