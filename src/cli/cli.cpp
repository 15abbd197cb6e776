#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <ticktape/cli.hpp>

#include "base/interrupt.hpp"
#include "base/parse.hpp"
#include "base/platform/system.hpp"
#include "base/text.hpp"
#include "cli/commands/command.hpp"
#include "run/exec/program_failure.hpp"

namespace ticktape {
namespace {

void declare(CLI::App& parser, const Argument& argument) {
    CLI::Option* const option = argument.arity == Arity::none ? parser.add_flag(argument.name)
                                                              : parser.add_option(argument.name);
    option->description(argument.help);
    // The library lists nothing that has an empty heading.
    option->group(argument.is_listed() ? argument.heading : "");
    if (argument.arity == Arity::none) {
        return;
    }
    option->type_name(argument.value_name);
    option->required(argument.arity == Arity::required || argument.arity == Arity::at_least_one);
    if (argument.is_flag()) {
        option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    } else if (argument.arity == Arity::at_least_one || argument.arity == Arity::any) {
        option->expected(1, -1)->allow_extra_args();
    }
}

std::string program_name(const std::filesystem::path& path) {
    std::string name = path.stem().string();
    std::erase_if(name, [](char c) {
        return !is_digit(c) && c != '_' && c != '-' && (to_lower(c) < 'a' || to_lower(c) > 'z');
    });
    return name.empty() ? "ticktape" : name;
}

Invocation::Values collect(const CLI::App& parser, const Command& command) {
    Invocation::Values values;
    for (const Argument& argument : command.arguments) {
        const std::string name(split(argument.name, ',').back());
        std::vector<std::string> given = parser.get_option(name)->results();
        // As in `--update=false`.
        if (argument.arity == Arity::none && !given.empty() && !read_flag(given.back(), name)) {
            given.clear();
        }
        values.emplace(argument.name, std::move(given));
    }
    return values;
}

Project project_for(const Command& command) {
    if (!command.reads_project || !exists(std::filesystem::symlink_status(project_file_name))) {
        return {};
    }
    InputFile file{std::filesystem::path(project_file_name)};
    return read_project(file);
}

ExitCode execute(const Command& command, const Invocation& invocation) {
    for (const Argument& argument : command.arguments) {
        if (argument.use == Use::refused) {
            invocation.refuse({argument.name},
                              "only `check`, `fuzz`, `shrink` and `sweep` test that");
        }
    }
    const ExitCode code = command.run(invocation);
    // Only now is it certain that the command had no objection of its own.
    for (const Argument& argument : command.arguments) {
        if (argument.use == Use::ignored && invocation.has(argument.name)) {
            invocation.warn().doubt(Doubt::unused_flag, {argument.name},
                                    fmt::format("`{}` has no use for it", command.name));
        }
    }
    const bool is_in_doubt = code == ExitCode::success && !invocation.doubts().empty();
    return is_in_doubt ? ExitCode::trouble : code;
}

ExitCode dispatch(const std::vector<std::string>& words, std::span<const ModelType> models) {
    const std::vector<Command> commands = all_commands();
    const std::string program = program_name(words.empty() ? "" : words[0]);
    CLI::App app(std::string(program_summary), program);
    app.set_version_flag("--version", "ticktape " TICKTAPE_VERSION);
    app.require_subcommand(0, 1);
    app.footer(
        "Exit codes: 0 success or same, 1 differs or failed, 2 bad input, I/O trouble or a "
        "doubt.\n\n"
        "Example:\n  ticktape run walk.tape --model fps -o walk.csv");
    for (const Command& command : commands) {
        CLI::App* const parser = app.add_subcommand(command.name, command.summary);
        parser->footer("Examples:\n" + command.examples);
        // Declaring the flags of every command would take longer than many a run.
        if (std::ranges::find(words, command.name) != words.end()) {
            for (const Argument& argument : command.arguments) {
                declare(*parser, argument);
            }
        }
    }

    const std::string first = words.size() > 1 ? words[1] : "";
    if (!first.starts_with('-') && find_named(commands, first) == nullptr) {
        throw Error(first.empty() ? "no command given" : "unknown command " + quote(first),
                    suggest(first, names_of(commands)));
    }
    try {
        // The library takes them in reverse order, and without the program's name.
        app.parse(std::vector<std::string>(words.rbegin(), words.rend() - 1));
    } catch (const CLI::Success& request) {
        std::ostringstream text;
        app.exit(request, text);
        print(text.str());
        return ExitCode::success;
    } catch (const CLI::ParseError& error) {
        throw Error(error.what(),
                    fmt::format("see `ticktape {}--help`",
                                first.starts_with('-') ? "" : fmt::format("{} ", first)));
    }
    for (const Command& command : commands) {
        if (app.got_subcommand(command.name)) {
            return execute(command, {program, models, command.arguments,
                                     collect(*app.get_subcommand(command.name), command),
                                     project_for(command), command.gives_verdict});
        }
    }
    throw Error("no command given", "see `ticktape --help`");
}

}  // namespace

std::string_view version() {
    return TICKTAPE_VERSION;
}

int run_command_line(int argc, const char* const* argv, std::span<const ModelType> models) {
    catch_interrupts();
    try {
        check_float_environment();  // Reading a number depends on it too.
        return static_cast<int>(dispatch(arguments_in_utf8({argv, argv + argc}), models));
    } catch (const Interrupted& interrupt) {
        return end_by(interrupt);
    } catch (const ProgramFailure& failure) {
        complain(failure.what());
        return static_cast<int>(ExitCode::differs);
    } catch (const std::bad_alloc&) {
        complain("out of memory; give the process more, or for a grid set a lower limit");
    } catch (const std::exception& error) {
        complain(error.what());
    }
    // Any other code would blame the commit for what kept it from being tested.
    const bool is_bisecting =
        std::find(argv, argv + argc, std::string_view("--bisect")) != argv + argc;
    return static_cast<int>(is_bisecting ? ExitCode::untestable : ExitCode::trouble);
}

}  // namespace ticktape
