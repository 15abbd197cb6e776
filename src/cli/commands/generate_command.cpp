#include "base/text.hpp"
#include "cli/output/shell_help.hpp"

namespace ticktape {
namespace {

struct HelpKind {
    std::string_view name;
    std::string (*make)(const ProgramHelp& program);
};

constexpr auto help_kinds = std::to_array<HelpKind>({{"man", manual_page},
                                                     {"markdown", flag_reference},
                                                     {"bash", bash_completion},
                                                     {"zsh", zsh_completion}});

ExitCode do_generate(const Invocation& invocation) {
    const HelpKind* const kind = find_named(help_kinds, invocation.value("WHAT"));
    if (kind == nullptr) {
        throw Error("cannot generate " + quote(invocation.value("WHAT")),
                    suggest("", names_of(help_kinds)));
    }
    const std::vector<Command> commands = all_commands();
    print(kind->make(
        {invocation.program(), program_summary, version(), commands, invocation.models()}));
    return ExitCode::success;
}

}  // namespace

Command generate_command() {
    return {"generate",
            "Print the manual page, the table of flags, or a shell's completion script",
            "  ticktape generate man | man -l -\n  source <(ticktape generate bash)",
            {{"WHAT", Arity::required, "", "man, markdown, bash or zsh"}},
            do_generate,
            false,
            false};
}

}  // namespace ticktape
