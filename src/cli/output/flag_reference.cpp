// The page of every command and flag, as Markdown. Flags that commands share are listed once.

#include <algorithm>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "cli/output/shell_help.hpp"

namespace ticktape {
namespace {

std::string with_backslashes(std::string_view text, std::string_view special) {
    std::string escaped;
    for (const char c : text) {
        if (special.find(c) != std::string_view::npos) {
            escaped += '\\';
        }
        escaped += c;
    }
    return escaped;
}

/// Outside a code span, and within a table's cell.
std::string markdown_text(std::string_view text) {
    return with_backslashes(text, "\\|*<[");
}

std::string flag_cell(const Argument& argument) {
    std::string usage = argument.name;
    if (const std::size_t comma = usage.find(','); comma != std::string::npos) {
        usage.insert(comma + 1, " ");
    }
    if (!argument.value_name.empty()) {
        // Even in a code span, a bar would end the cell.
        usage += " " + with_backslashes(argument.value_name, "|");
    }
    if (argument.arity == Arity::at_least_one) {
        usage += "...";
    }
    return fmt::format("`{}`", usage);
}

bool is_shared(const Argument& argument) {
    return argument.heading != Argument().heading;
}

std::string command_section(const ProgramHelp& program, const Command& command) {
    std::string section =
        fmt::format("\n## {}\n\n{}.\n\n```sh\n", command.name, markdown_text(command.summary));
    for (const std::string_view example : split(command.examples, '\n')) {
        section += fmt::format("{}\n", example);
    }
    section += "```\n\n| Argument | Meaning |\n|---|---|\n";
    std::vector<std::string> groups;
    for (const Argument& argument : command.arguments) {
        if (argument.is_listed() && !is_shared(argument)) {
            section +=
                fmt::format("| {} | {} |\n", flag_cell(argument), markdown_text(argument.help));
        } else if (argument.is_listed() && std::ranges::count(groups, argument.heading) == 0) {
            groups.push_back(argument.heading);
        }
    }
    if (!groups.empty()) {
        section += fmt::format("\n`{} {}` also takes some [shared flags](#shared-flags) of: {}.\n",
                               program.name, command.name, fmt::join(groups, ", "));
    }
    return section;
}

struct SharedFlag {
    const Argument* argument;
    std::vector<std::string_view> commands{};
};

std::string shared_sections(const ProgramHelp& program) {
    std::vector<SharedFlag> flags;
    std::vector<std::string_view> headings;
    for (const Command& command : program.commands) {
        for (const Argument& argument : command.arguments) {
            if (!argument.is_listed() || !is_shared(argument)) {
                continue;
            }
            auto known = std::ranges::find(
                flags, argument.name, [](const SharedFlag& flag) { return flag.argument->name; });
            if (known == flags.end()) {
                known = flags.insert(known, {&argument});
            }
            known->commands.push_back(command.name);
            if (std::ranges::count(headings, argument.heading) == 0) {
                headings.push_back(argument.heading);
            }
        }
    }
    std::string sections =
        "\n## Shared flags\n\nA replay can say the same under the key that is given here. A flag "
        "overrides it.\n";
    for (const std::string_view heading : headings) {
        sections += fmt::format(
            "\n### {}\n\n| Flag | Replay key | Meaning | Commands |\n|---|---|---|---|\n", heading);
        for (const auto& [argument, commands] : flags) {
            const std::string_view key =
                argument->option != nullptr ? argument->option->replay_key : "";
            if (argument->heading == heading) {
                sections += fmt::format("| {} | {} | {} | {} |\n", flag_cell(*argument),
                                        key.empty() ? "" : fmt::format("`{}`", key),
                                        markdown_text(argument->help), fmt::join(commands, " "));
            }
        }
    }
    return sections;
}

}  // namespace

std::string flag_reference(const ProgramHelp& program) {
    std::string page = fmt::format(
        "# Commands and flags\n\nThis page lists every command with every flag. `{} generate "
        "markdown` writes it.\n\n"
        "| Command | What it does |\n|---|---|\n",
        program.name);
    for (const Command& command : program.commands) {
        page +=
            fmt::format("| [`{0}`](#{0}) | {1} |\n", command.name, markdown_text(command.summary));
    }
    for (const Command& command : program.commands) {
        page += command_section(program, command);
    }
    return page + shared_sections(program);
}

}  // namespace ticktape
