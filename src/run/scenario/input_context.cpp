#include "run/scenario/input_context.hpp"

#include "input/formats/tape_line.hpp"
#include "run/scenario/scenario_input.hpp"

namespace ticktape {

std::string describe_input_at(const Difference& difference, const Scenario& scenario) {
    if (difference.partings.empty() || !scenario.input.recording) {
        return "";
    }
    std::vector<std::optional<std::int64_t>> ticks = {difference.partings.front().key.moment.tick};
    for (const Cause& cause : difference.causes) {
        if (cause.at && cause.at->moment.tick != ticks.back() && ticks.size() < 2) {
            ticks.push_back(cause.at->moment.tick);
        }
    }
    std::string text;
    // A pipe can be read only once, and the later tick says more.
    for (std::size_t i = scenario.input.recording.is_pipe() ? ticks.size() - 1 : 0;
         i < ticks.size(); ++i) {
        if (ticks[i] > 0) {
            text += describe_input_around(*open_input(scenario, scenario.plan, ignore_warning),
                                          static_cast<std::uint64_t>(*ticks[i]));
        }
    }
    return text;
}

}  // namespace ticktape
