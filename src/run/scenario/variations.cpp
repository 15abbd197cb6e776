#include "run/scenario/variations.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <utility>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "input/terms.hpp"
#include "run/scenario/scenario_input.hpp"

namespace ticktape {
namespace {

Location vary_flag() {
    return {"--vary"};
}

Error too_many_values(std::uint64_t limit) {
    return {vary_flag(), fmt::format("that is past the limit of {} combinations", limit),
            "take larger steps, or vary fewer things"};
}

/// The values are counted in units of the last decimal, so that 0.1 and 0.2 make 0.3.
std::vector<std::string> values_of_range(std::string_view text) {
    std::vector<Decimal> numbers;
    for (const std::string_view part : split(text, ':')) {
        read_finite<double>(part, "a part of the range");
        numbers.push_back(parse_decimal(part).value_or(Decimal{}));
    }
    if (numbers.size() == 2) {
        numbers.push_back({false, "1", 0});
    }
    const std::int64_t unit = std::min<std::int64_t>(
        std::ranges::min_element(numbers, {}, &Decimal::exponent)->exponent, 0);
    constexpr std::int64_t most_units = 1'000'000'000'000'000;
    std::vector<std::int64_t> units;
    for (Decimal& number : numbers) {
        number.exponent -= unit;
        units.push_back(to_integer(number).value_or(most_units));
    }
    const auto is_too_fine = [](std::int64_t count) { return std::abs(count) >= most_units; };
    if (units.size() != 3 || std::ranges::any_of(units, is_too_fine) || units[2] == 0 ||
        (units[1] != units[0] && (units[1] < units[0]) != (units[2] < 0))) {
        throw Error("the range is " + quote(text),
                    "write FIRST:LAST:STEP in up to 15 digits, with a step that leads to the last");
    }
    const std::int64_t steps = (units[1] - units[0]) / units[2];
    if (std::cmp_greater_equal(steps, limits::combinations)) {
        throw too_many_values(limits::combinations);
    }
    std::vector<std::string> values;
    for (std::int64_t step = 0; step <= steps; ++step) {
        const std::int64_t count = units[0] + step * units[2];
        values.push_back(
            unit == 0 ? spelled(count)
                      : spelled(read_finite<double>(fmt::format("{}e{}", count, unit), "a value")));
    }
    return values;
}

}  // namespace

Varied read_varied(std::string_view text) {
    const auto [name, list] = read_pair(text, '=', "NAME=A,B,C or NAME=FIRST:LAST:STEP");
    Varied varied{std::string(name), {}};
    constexpr std::string_view parameter_prefix = "params.";
    constexpr auto keys =
        std::to_array<std::string_view>({"rate", "jitter", "jitter_seed", "preset"});
    if (std::ranges::count(keys, to_lower(name)) > 0) {
        varied.option = &option_for_key(to_lower(name));
    } else if (starts_with_ignoring_case(name, parameter_prefix)) {
        varied.name = name.substr(parameter_prefix.size());
    }
    for (const std::string_view item : split(list, ',')) {
        if (item.empty()) {
            throw Error("a value of " + quote(name) + " is empty", "remove a comma");
        }
        if (item.find(':') == std::string_view::npos) {
            varied.values.emplace_back(item);
        } else {
            std::ranges::move(values_of_range(item), std::back_inserter(varied.values));
        }
        if (varied.values.size() > limits::combinations) {
            throw too_many_values(limits::combinations);
        }
    }
    return varied;
}

Variations::Variations(ScenarioBuilder builder, std::span<const std::string> texts,
                       const Warn& warn)
    : builder_(std::move(builder)) {
    std::uint64_t scenario_count = 1;
    for (const std::string& text : texts) {
        Varied varied = blame(vary_flag(), [&] { return read_varied(text); });
        if (find_named(varied_, varied.name) != nullptr) {
            throw Error(vary_flag(), quote(varied.name) + " is varied twice", "give it one list");
        }
        size_ *= varied.values.size();
        scenario_count *= varied.option != nullptr ? varied.values.size() : 1;
        if (size_ > limits::combinations || scenario_count > limits::varied_scenarios) {
            throw too_many_values(size_ > limits::combinations ? limits::combinations
                                                               : limits::varied_scenarios);
        }
        varied_.push_back(std::move(varied));
    }
    if (std::ranges::any_of(varied_, &Varied::option)) {
        find_own_timing();
    }

    for (std::uint64_t index = 0; index < scenario_count; ++index) {
        std::vector<std::size_t> places(varied_.size());
        std::uint64_t rest = index;
        for (std::size_t i = varied_.size(); i-- > 0;) {
            if (varied_[i].option != nullptr) {
                places[i] = rest % varied_[i].values.size();
                rest /= varied_[i].values.size();
            }
        }
        scenarios_.push_back(builder_for(places).build());
    }
    if (find_named(varied_, "jitter_seed") != nullptr && !scenarios_.front().input.jitter) {
        throw Error(vary_flag(), "'jitter_seed' changes nothing without jitter", "pass --jitter");
    }
    doubt_overridden_flags(warn);
}

/// `--rate` does something beside a varied rate: it gives the rate of the recording.
void Variations::doubt_overridden_flags(const Warn& warn) const {
    const Scenario& first = scenarios_.front();
    for (const OptionValue& value : first.values) {
        const bool is_flag = value.where.line == 0 && value.where.source != vary_flag().source;
        const bool is_parameter = value.option->replay_key == "params";
        std::string_view text = value.text;
        const Varied* const varied = find_named(
            varied_, is_parameter ? trim(take_until(text, '=')) : value.option->replay_key);
        const bool is_overridden = varied != nullptr && varied->name != "rate" &&
                                   varied->option == (is_parameter ? nullptr : value.option);
        if (is_flag && is_overridden) {
            warn.allowing(first.allowed)
                .doubt(
                    Doubt::unused_flag, value.where,
                    fmt::format("it does nothing, since --vary sets {} too", quote(varied->name)));
        }
    }
}

void Variations::find_own_timing() {
    const Scenario given = builder_.build();
    if (given.input.is_piped()) {
        throw Error(vary_flag(), "the input has to be read for each value",
                    "give a file and not a pipe");
    }
    own_rate_ = rate_of_run(given);
    own_ticks_ = given.plan.ticks;
    // A recording that states no rate is of the scenario's own, also if a flag gave that.
    if (std::ranges::any_of(varied_, &Varied::is_of_timing) && !given.input.replay_rate &&
        given.input.timing != Timing::resample) {
        builder_.add_key("rate", spelled(own_rate_), {given.file.source, 1});
    }
}

/// Another rate resamples, and the run lasts as many seconds as before.
ScenarioBuilder Variations::builder_for(std::span<const std::size_t> places) const {
    ScenarioBuilder builder = builder_;
    for (std::size_t i = 0; i < varied_.size(); ++i) {
        const ScenarioOption* const option = varied_[i].option;
        const std::string& value = varied_[i].values[places[i]];
        if (option == nullptr) {
            builder.add_key("params", varied_[i].name + '=' + value, vary_flag());
            continue;
        }
        builder.add_key(option->replay_key, value, vary_flag());
        if (option->replay_key == "rate" || option->replay_key == "jitter") {
            builder.add_key("timing", "resample", vary_flag());
        }
        if (option->replay_key == "rate" && own_ticks_) {
            const double rate = blame(vary_flag(), [&] { return read_rate(value); });
            const double ticks = std::round(static_cast<double>(*own_ticks_) * rate / own_rate_);
            builder.add_key("ticks", fmt::format("{:.0f}", ticks), vary_flag());
        }
    }
    return builder;
}

std::vector<std::size_t> Variations::places_of(std::uint64_t combination) const {
    std::vector<std::size_t> places(varied_.size());
    for (std::size_t i = varied_.size(); i-- > 0;) {
        places[i] = combination % varied_[i].values.size();
        combination /= varied_[i].values.size();
    }
    return places;
}

std::uint64_t Variations::most_values() const {
    std::uint64_t most = 1;
    for (const Varied& varied : varied_) {
        most = std::max<std::uint64_t>(most, varied.values.size());
    }
    return most;
}

/// The name with the most values counts up, and moves all others along with it.
std::uint64_t Variations::spread_out(std::uint64_t index, std::uint64_t seed) const {
    const std::uint64_t most = most_values();
    const std::uint64_t step = index % most;
    std::uint64_t round = (index / most + seed % size_) % (size_ / most);
    std::uint64_t combination = 0;
    bool has_leader = false;
    for (const Varied& varied : varied_) {
        const std::uint64_t count = varied.values.size();
        const bool leads = count == most && !std::exchange(has_leader, true);
        combination = combination * count + (step + (leads ? 0 : round)) % count;
        round /= leads ? 1 : count;
    }
    return combination;
}

std::string Variations::text_of(std::uint64_t combination) const {
    const std::vector<std::size_t> places = places_of(combination);
    std::string text;
    for (std::size_t i = 0; i < varied_.size(); ++i) {
        text += fmt::format("{}{}={}", i == 0 ? "" : " ", printable(varied_[i].name),
                            printable(varied_[i].values[places[i]]));
    }
    return text;
}

std::size_t Variations::scenario_of(std::uint64_t combination) const {
    const std::vector<std::size_t> places = places_of(combination);
    std::size_t index = 0;
    for (std::size_t i = 0; i < varied_.size(); ++i) {
        if (varied_[i].option != nullptr) {
            index = index * varied_[i].values.size() + places[i];
        }
    }
    return index;
}

std::vector<SourcedText> Variations::assignments_of(std::uint64_t combination) const {
    const std::vector<std::size_t> places = places_of(combination);
    std::vector<SourcedText> assignments;
    for (std::size_t i = 0; i < varied_.size(); ++i) {
        if (varied_[i].option == nullptr) {
            assignments.push_back(
                {varied_[i].name + '=' + varied_[i].values[places[i]], vary_flag()});
        }
    }
    return assignments;
}

ScenarioDraft Variations::whole_scenario(std::uint64_t combination) const {
    return builder_for(places_of(combination)).build();
}

}  // namespace ticktape
