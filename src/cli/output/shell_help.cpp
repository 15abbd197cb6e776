#include "cli/output/shell_help.hpp"

#include <algorithm>
#include <iterator>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ticktape/wireworld/engine.hpp>

#include "base/text.hpp"
#include "wireworld/formats/palette.hpp"

namespace ticktape {
namespace {

bool is_plain_word(std::string_view word) {
    return std::all_of(word.begin(), word.end(), [](char c) {
        return is_digit(c) || is_letter(c) || c == '_' || c == '-' || c == '.';
    });
}

/// The values of that type, if they are a fixed set.
std::vector<std::string_view> values_of(ValueType type, std::span<const ModelType> models) {
    switch (type) {
        case ValueType::model_name: return names_of(models);
        case ValueType::engine_name: return engine_names();
        case ValueType::palette_name: return names_of(palettes());
        case ValueType::preset_name: {
            std::vector<std::string_view> presets;
            for (const ModelType& model : models) {
                std::ranges::copy(names_of(model.presets), std::back_inserter(presets));
            }
            return presets;
        }
        default: return {};
    }
}

/// The flag's values as words. Any that a shell could misread are left out.
std::string choices_of(const Argument& flag, std::span<const ModelType> models) {
    std::set<std::string_view> names;
    std::ranges::copy_if(values_of(flag.type, models), std::inserter(names, names.end()),
                         is_plain_word);
    return fmt::format("{}", fmt::join(names, " "));
}

std::vector<Argument> listed_arguments(const Command& command) {
    std::vector<Argument> listed;
    std::ranges::copy_if(command.arguments, std::back_inserter(listed), &Argument::is_listed);
    return listed;
}

std::string roff(std::string_view text) {
    std::string escaped = "\\&";  // A line that starts with a dot or an apostrophe stays text.
    for (const char c : text) {
        switch (c) {
            case '\\': escaped += "\\e"; break;
            case '-': escaped += "\\-"; break;
            case '\'': escaped += "\\(aq"; break;
            case '\n': escaped += "\n\\&"; break;
            default: escaped += c;
        }
    }
    return escaped;
}

/// A description, made safe within zsh's single quotes and brackets.
std::string zsh_text(std::string_view text) {
    constexpr std::string_view special = "[]:\\`$";
    std::string escaped;
    for (const char c : text) {
        if (c == '\'') {
            escaped += "'\\''";
        } else if (special.find(c) != std::string_view::npos) {
            escaped += {'\\', c};
        } else {
            escaped += c;
        }
    }
    return escaped;
}

/// What follows a flag, and how to complete that.
std::string zsh_value(const Argument& flag, std::span<const ModelType> models) {
    if (flag.arity == Arity::none) {
        return "";
    }
    std::string action = " ";
    if (const std::string choices = choices_of(flag, models); !choices.empty()) {
        action = "(" + choices + ")";
    } else if (flag.type == ValueType::input_file || flag.type == ValueType::output_file) {
        action = "_files";
    }
    return fmt::format(":{}:{}", zsh_text(flag.value_name), action);
}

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
    if (argument.arity == Arity::at_least_one ||
        (argument.arity == Arity::any && !argument.is_flag())) {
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

std::string manual_page(const ProgramHelp& program) {
    std::string page = fmt::format(
        ".TH {0} 1 \"\" \"ticktape {1}\"\n.SH NAME\n{0} \\- {2}\n.SH SYNOPSIS\n.B {0}\n.I COMMAND\n"
        "[\\fIARGUMENTS\\fR]\n.SH DESCRIPTION\nData goes to stdout and messages to stderr. \\- is "
        "stdin or stdout.\n"
        "Files are recognised by their content, and may be gzipped.\n.SH COMMANDS\n",
        program.name, program.version, program.summary);
    for (const Command& command : program.commands) {
        page += fmt::format(".SS {}\n{}.\n", command.name, roff(command.summary));
        for (const Argument& argument : listed_arguments(command)) {
            page += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(argument.name),
                                roff(argument.value_name), roff(argument.help));
        }
        page += fmt::format(".PP\n.nf\n{}\n.fi\n", roff(command.examples));
    }
    return page +
           ".SH EXIT STATUS\n0 for success or the same, 1 for a difference or a failed check, and "
           "2 for bad\n"
           "input, bad usage or I/O trouble.\n";
}

std::string bash_completion(const ProgramHelp& program) {
    std::string flag_cases;
    std::set<std::string> value_cases;
    for (const Command& command : program.commands) {
        std::vector<std::string> flags = {"--help"};
        for (const Argument& argument : listed_arguments(command)) {
            if (argument.is_flag()) {
                flags.emplace_back(split(argument.name, ',').back());
            }
            if (const std::string choices = choices_of(argument, program.models);
                !choices.empty()) {
                value_cases.insert(
                    fmt::format("    *:{}:*) words='{}' ;;\n", argument.name, choices));
            }
        }
        flag_cases +=
            fmt::format("    {}:*:-*) words='{}' ;;\n", command.name, fmt::join(flags, " "));
    }
    return fmt::format(R"sh(_{0}() {{
    local words='' current=${{COMP_WORDS[COMP_CWORD]}}
    case ${{COMP_WORDS[1]}}:${{COMP_WORDS[COMP_CWORD - 1]}}:$current in
{1}{2}    esac
    if [ "$COMP_CWORD" = 1 ]; then words='{3} --help --version'; fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _{0} {0}
)sh",
                       program.name, fmt::join(value_cases, ""), flag_cases,
                       fmt::join(names_of(program.commands), " "));
}

std::string zsh_completion(const ProgramHelp& program) {
    std::string names;
    std::string cases;
    for (const Command& command : program.commands) {
        names += fmt::format("        '{}:{}'\n", command.name, zsh_text(command.summary));
        cases += fmt::format("{}) _arguments \\\n", command.name);
        for (const Argument& argument : listed_arguments(command)) {
            if (!argument.is_flag()) {
                continue;
            }
            const std::string value = zsh_value(argument, program.models);
            for (const std::string_view flag : split(argument.name, ',')) {
                cases +=
                    fmt::format("    '{}{}[{}]{}' \\\n", argument.arity == Arity::any ? "*" : "",
                                flag, zsh_text(argument.help), value);
            }
        }
        cases += "    '*:file:_files' ;;\n";
    }
    return fmt::format(
        "#compdef {}\nif (( CURRENT == 2 )); then\n    local -a commands=(\n{}    )\n"
        "    _describe command commands\n    return\nfi\nshift words\n(( CURRENT-- ))\n"
        "case $words[1] in\n{}esac\n",
        program.name, names, cases);
}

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
    page += shared_sections(program);
    page +=
        "\n## Names of doubts\n\n`--allow` takes these. [Doubts](doubts.md) explains them. Those "
        "marked * are only warnings in a\ncommand that gives no verdict.\n\n"
        "| Name | The reason to doubt |\n|---|---|\n";
    for (const DoubtInfo& doubt : all_doubts()) {
        page += fmt::format("| `{}`{} | {} |\n", doubt.name, doubt.needs_verdict ? " *" : "",
                            doubt.meaning);
    }
    return page;
}

}  // namespace ticktape
