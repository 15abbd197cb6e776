// The manual page, the page of flags and the shells' completions, made from the commands' own
// descriptions.
#pragma once

#include <ticktape/cli.hpp>

#include "cli/commands/command.hpp"

namespace ticktape {

struct ProgramHelp {
    std::string name;  ///< Letters, digits, `_` and `-`.
    std::string_view summary;
    std::string_view version;
    std::span<const Command> commands;
    std::span<const ModelType> models;
};

std::string manual_page(const ProgramHelp& program);
std::string flag_reference(const ProgramHelp& program);
std::string bash_completion(const ProgramHelp& program);
std::string zsh_completion(const ProgramHelp& program);

}  // namespace ticktape
