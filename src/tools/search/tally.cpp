#include "tools/search/tally.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.hpp"
#include "input/channel.hpp"

namespace ticktape {

std::set<std::string> controls_in(const Clip& clip) {
    Input all;
    for (const Take& take : clip.takes) {
        add_used_channels(all, take.input);
    }
    std::set<std::string> names;
    for (const Channel& channel : channels_of(all)) {
        names.insert(channel.control_name());
    }
    return names;
}

Tally::Tally(const Variations& variations, const Warn& warn)
    : variations_(variations), warn_(warn.once_each()), doubts_(warn) {
    for (const Varied& varied : variations.varied()) {
        untested_by_value_.emplace_back(varied.values.size());
    }
}

void Tally::add(std::uint64_t combination, const std::vector<Violation>& untested,
                std::span<const Warning> warnings, const std::set<std::string>& played) {
    std::vector<Warning> others;
    for (const Warning& warning : warnings) {
        if (warning.is_of_start) {
            warn_.doubt(Doubt::odd_start, warning.where, warning.message);
        } else {
            others.push_back(warning);
        }
    }
    doubts_.add(others, &played);
    add_run(untested_, untested);
    const std::vector<std::size_t> places = variations_.places_of(combination);
    for (std::size_t name = 0; name < places.size(); ++name) {
        add_run(untested_by_value_[name][places[name]], untested);
    }
}

void Tally::add_run(Untested& so_far, const std::vector<Violation>& untested) {
    if (!so_far) {
        so_far = untested;
    }
    std::erase_if(*so_far, [&](const Violation& violation) {
        return std::ranges::count(untested, violation.expectation, &Violation::expectation) == 0;
    });
}

void Tally::raise_doubts() const {
    doubts_.report();
    const auto is_untried = [](const Untested& untested) {
        return !untested || !untested->empty();
    };
    for (std::size_t name = 0; name < untested_by_value_.size() && untested().empty(); ++name) {
        const std::vector<Untested>& values = untested_by_value_[name];
        const auto found = std::ranges::find_if(values, is_untried);
        if (found == values.end()) {
            continue;
        }
        const Varied& varied = variations_.varied()[name];
        const std::string value = printable(
            varied.name + '=' + varied.values[static_cast<std::size_t>(found - values.begin())]);
        warn_.doubt(Doubt::untried_value, {"--vary"},
                    *found ? fmt::format("no run with {} put {} to the test", value,
                                         quote((*found)->front().column))
                           : fmt::format("no run had {}; pass more --runs", value));
    }
}

}  // namespace ticktape
