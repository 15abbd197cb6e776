#include "run/scenario/scenario.hpp"

#include <string>
#include <string_view>

#include <fmt/format.h>

#include "base/text.hpp"

namespace ticktape {

namespace {

/// The words of a shell command without their quotes, and their parts, as in `--level=a.txt` and
/// `<b.txt`.
std::vector<std::string> possible_file_names(std::string_view command) {
    constexpr std::string_view separators = " \t\n;&|<>()`";
    std::vector<std::string> names(1);
    char open_quote = 0;
    for (const char c : command) {
        if (c == open_quote) {
            open_quote = 0;
        } else if (open_quote == 0 && (c == '"' || c == '\'')) {
            open_quote = c;
        } else if (open_quote == 0 && separators.find(c) != std::string_view::npos) {
            names.emplace_back();
        } else {
            names.back() += c;
        }
    }
    std::vector<std::string> all = names;
    for (const std::string& name : names) {
        all.push_back(name.substr(name.find('=') + 1));
        for (const std::string_view word : words(name)) {
            all.emplace_back(word);
        }
    }
    return all;
}

}  // namespace

bool has_input(const Scenario& scenario, const RunPlan& plan) {
    return plan.clip != nullptr || scenario.input.recording ||
           scenario.circuit.harness.has_schedule();
}

bool has_flag_of(const Scenario& scenario, OptionGroup group) {
    return std::ranges::any_of(scenario.values, [group](const OptionValue& value) {
        return value.option->group == group && value.sourced().from_flag();
    });
}

Error no_length(const Scenario& scenario) {
    return {scenario.file, "there is no recording to give the length of the run", "pass --ticks N"};
}

FilesInUse files_of(const Scenario& scenario) {
    FilesInUse files;
    files.add_input(scenario.path);
    files.add_input(project_file_name);
    for (const OptionValue& value : scenario.values) {
        if (value.option->type == ValueType::input_file) {
            files.add_input(value.path());
        }
    }
    for (const std::filesystem::path& path : scenario.scene.other_files()) {
        files.add_input(path);
    }
    files.add_input(companion_of_recording(scenario.input.recording.path));
    for (const auto& command : {scenario.plan.subject.command, scenario.criteria.against.command}) {
        for (const std::string& word : possible_file_names(command.value_or(""))) {
            files.add_input(word);
        }
    }
    return files;
}

void doubt_idle_flags(const Scenario& scenario, const Warn& warn) {
    for (const OptionValue& value : scenario.values) {
        const Prerequisite* const needed = value.option->needs;
        if (needed != nullptr && value.sourced().from_flag() && !needed->is_met(scenario)) {
            warn.allowing(scenario.allowed)
                .doubt(Doubt::unused_flag, value.where,
                       fmt::format("it does nothing without {}", needed->name));
        }
    }
}

}  // namespace ticktape
