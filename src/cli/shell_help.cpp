#include "cli/shell_help.hpp"

#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ticktape/wireworld/engine.hpp>

#include "base/text.hpp"
#include "wireworld/formats/palette.hpp"

namespace ticktape {
namespace {

bool is_flag(const Argument& argument) {
    return argument.name.starts_with('-');
}

bool is_plain_word(std::string_view word) {
    return std::all_of(word.begin(), word.end(), [](char c) {
        return is_digit(c) || (to_lower(c) >= 'a' && to_lower(c) <= 'z') || c == '_' || c == '-' ||
               c == '.';
    });
}

/// The values of a flag, if they are a fixed set. Those that a shell could misread are left out.
std::string choices_of(const Argument& flag, std::span<const ModelType> models) {
    std::set<std::string_view> names;
    const auto offer_if = [&](std::string_view name, const std::vector<std::string_view>& values) {
        if (flag.name.ends_with(name)) {
            std::copy_if(values.begin(), values.end(), std::inserter(names, names.end()),
                         is_plain_word);
        }
    };
    offer_if("--model", names_of(models));
    offer_if("--engine", engine_names());
    offer_if("--palette", names_of(palettes()));
    for (const ModelType& model : models) {
        offer_if("-preset", names_of(model.presets));
    }
    return fmt::format("{}", fmt::join(names, " "));
}

std::string roff(std::string_view text) {
    std::string escaped = "\\&";  // A line that starts with a dot or an apostrophe stays text.
    for (const char c : text) {
        escaped += c == '\\'   ? "\\e"
                   : c == '-'  ? "\\-"
                   : c == '\'' ? "\\(aq"
                   : c == '\n' ? "\n\\&"
                               : std::string(1, c);
    }
    return escaped;
}

/// For a description within zsh's single quotes and brackets.
std::string zsh_text(std::string_view text) {
    std::string escaped;
    for (const char c : text) {
        escaped +=
            c == '\''
                ? "'\\''"
                : std::string(std::string_view("[]:\\`$").find(c) != std::string_view::npos ? 1 : 0,
                              '\\') +
                      c;
    }
    return escaped;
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
        for (const Argument& argument : command.arguments) {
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
        std::vector<std::string_view> flags = {"--help"};
        for (const Argument& argument : command.arguments) {
            if (is_flag(argument)) {
                flags.push_back(split(argument.name, ',').back());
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
        for (const Argument& argument : command.arguments) {
            const std::string choices = choices_of(argument, program.models);
            const std::string value = argument.arity == Arity::none
                                          ? ""
                                          : fmt::format(":{}:{}", zsh_text(argument.value_name),
                                                        !choices.empty() ? "(" + choices + ")"
                                                        : argument.value_name == "FILE" ? "_files"
                                                                                        : " ");
            for (const std::string_view flag :
                 is_flag(argument) ? split(argument.name, ',') : std::vector<std::string_view>()) {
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

}  // namespace ticktape
