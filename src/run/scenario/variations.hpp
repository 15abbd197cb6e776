// A scenario in every combination of some values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "run/scenario/scenario_builder.hpp"

namespace ticktape {

/// One `--vary`.
struct Varied {
    std::string name;
    std::vector<std::string> values;
    const ScenarioOption* option = nullptr;  ///< Null for a parameter.

    [[nodiscard]] bool is_of_timing() const {
        return option != nullptr && option->group == OptionGroup::recording;
    }
};

/// `NAME=A,B,C` or `NAME=FIRST:LAST:STEP`. Throws Error.
Varied read_varied(std::string_view text);

/// Combinations are numbered with the last name changing fastest. Those that differ only in
/// parameters share a scenario. Many threads may use it at once.
class Variations {
public:
    /// With no `texts`, there is one combination. Throws Error.
    Variations(ScenarioBuilder builder, std::span<const std::string> texts, const Warn& warn);

    [[nodiscard]] std::span<const Varied> varied() const { return varied_; }
    [[nodiscard]] std::uint64_t size() const { return size_; }

    /// For each name, the place of its value.
    [[nodiscard]] std::vector<std::size_t> places_of(std::uint64_t combination) const;

    /// The most values that one name has.
    [[nodiscard]] std::uint64_t most_values() const;

    /// The combinations in an order in which the first `most_values()` have every value of every
    /// name. `seed` chooses among such orders.
    [[nodiscard]] std::uint64_t spread_out(std::uint64_t index, std::uint64_t seed) const;

    /// Such as "gravity=9 rate=30".
    [[nodiscard]] std::string text_of(std::uint64_t combination) const;

    [[nodiscard]] const std::deque<ScenarioDraft>& scenarios() const { return scenarios_; }
    [[nodiscard]] std::size_t scenario_of(std::uint64_t combination) const;

    /// The parameters that a plan has to set in the combination's scenario.
    [[nodiscard]] std::vector<SourcedText> assignments_of(std::uint64_t combination) const;

    /// The combination's scenario with its assignments, so that it can be written down. Throws
    /// Error.
    [[nodiscard]] ScenarioDraft whole_scenario(std::uint64_t combination) const;

private:
    void find_own_timing();
    void doubt_overridden_flags(const Warn& warn) const;
    [[nodiscard]] ScenarioBuilder builder_for(std::span<const std::size_t> places) const;

    ScenarioBuilder builder_;
    std::vector<Varied> varied_;
    std::uint64_t size_ = 1;
    double own_rate_ = 0;  ///< Of the scenario as it was given, if the timing is varied.
    std::optional<std::uint64_t> own_ticks_;
    std::deque<ScenarioDraft> scenarios_;
};

}  // namespace ticktape
