#include "run/scenario/scenario.hpp"

#include <string>
#include <string_view>

#include "base/text.hpp"

namespace ticktape {

bool has_input(const Scenario& scenario, const RunPlan& plan) {
    return plan.clip != nullptr || scenario.input.recording ||
           scenario.circuit.harness.has_schedule();
}

Error no_length(const Scenario& scenario) {
    return {scenario.file, "there is no recording to give the length of the run", "pass --ticks N"};
}

FilesInUse files_of(const Scenario& scenario) {
    FilesInUse files;
    files.add_input(scenario.path);
    for (const OptionValue& value : scenario.values) {
        if (value.option->type == ValueType::input_file) {
            files.add_input(value.path());
        }
    }
    if (const std::optional<std::string>& command = scenario.plan.subject.command) {
        for (const std::string_view word : words(*command)) {
            files.add_input(word);
        }
    }
    return files;
}

}  // namespace ticktape
