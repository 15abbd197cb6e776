#include "cli/command.hpp"

#include <fmt/format.h>

#include "base/io/output_file.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "base/worker_pool.hpp"

namespace ticktape {

std::span<const std::string> Invocation::values(std::string_view name) const {
    const auto found = given.find(name);
    return found == given.end() ? std::span<const std::string>() : found->second;
}

std::string Invocation::value(std::string_view name, std::string_view otherwise) const {
    return values(name).empty() ? std::string(otherwise) : values(name).back();
}

std::vector<std::string> Invocation::list(std::string_view name) const {
    std::vector<std::string> all;
    for (const std::string& text : values(name)) {
        const std::vector<std::string_view> parts = split(text, ',');
        all.insert(all.end(), parts.begin(), parts.end());
    }
    return all;
}

void Invocation::refuse(std::initializer_list<std::string_view> flags,
                        std::string_view cause) const {
    for (const std::string_view flag : flags) {
        if (has(flag)) {
            throw Error({std::string(flag)}, cause, "leave it out");
        }
    }
}

std::uint32_t Invocation::jobs() const {
    return read("-j,--jobs", read_thread_count).value_or(available_cores());
}

std::vector<Argument> with_scenario_flags(std::vector<Argument> arguments) {
    std::vector<std::string_view> flags;
    for (const ScenarioOption& option : scenario_options()) {
        if (!option.flag.empty()) {
            flags.push_back(option.flag);
        }
    }
    return with_scenario_flags(std::move(arguments), flags);
}

std::vector<Argument> with_scenario_flags(std::vector<Argument> arguments,
                                          std::span<const std::string_view> flags) {
    for (const ScenarioOption& option : scenario_options()) {
        if (std::find(flags.begin(), flags.end(), option.flag) != flags.end()) {
            arguments.push_back(
                {fmt::format("--{}", option.flag), option.is_table() ? Arity::any : Arity::optional,
                 std::string(option.value_name), std::string(option.help), &option});
        }
    }
    return arguments;
}

Argument json_flag() {
    return {"--json", Arity::none, "", "Report as JSON"};
}

Argument jobs_flag() {
    return {"-j,--jobs", Arity::optional, "N",
            "How many to run at once (default: one for each core)"};
}

void print(std::string_view text) {
    write_file("-", text);
}

void print_to_stderr(const std::string& text) {
    // If stderr is broken too, there is nobody left to tell.
    static_cast<void>(std::fputs(text.c_str(), stderr));
}

void complain(std::string_view message) {
    print_to_stderr(fmt::format("ticktape: {}\n", message));
}

void refuse_overwriting(const std::filesystem::path& output, const Scenario& scenario,
                        std::initializer_list<std::filesystem::path> used) {
    std::vector<std::filesystem::path> all = used;
    all.insert(all.end(), {scenario.recording.path, scenario.second_recording.path,
                           scenario.grid.path, scenario.scene.path});
    const std::string command = scenario.exec.value_or("");
    const std::vector<std::string_view> named = words(command);
    all.insert(all.end(), named.begin(), named.end());
    for (const std::filesystem::path& other : all) {
        if (same_file(output, other)) {
            throw Error({output.string()}, "this run already uses that file",
                        "write to another name");
        }
    }
}

void refuse_criteria(const Invocation& invocation) {
    invocation.refuse({"--expect", "--against-preset", "--against-set"},
                      "only `check`, `fuzz` and `shrink` test that");
}

std::vector<Command> all_commands() {
    return {run_command(),     diff_command(),   check_command(),    bench_command(),
            convert_command(), plot_command(),   synctest_command(), fuzz_command(),
            shrink_command(),  models_command(), generate_command()};
}

void print_warning(const Location& where, std::string_view message) {
    complain("warning: " + located_message(where, message));
}

}  // namespace ticktape
