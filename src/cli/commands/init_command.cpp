#include "cli/commands/command.hpp"
#include "tools/init/init.hpp"

namespace ticktape {
namespace {

ExitCode do_init(const Invocation& invocation) {
    print(init_project(invocation.value("KIT")));
    return ExitCode::success;
}

}  // namespace

Command init_command() {
    return {.name = "init",
            .summary = "Give the game in this folder a kit, a project file and a first replay",
            .examples = "  ticktape init\n  ticktape init godot4",
            .arguments = {{"KIT", Arity::optional, "",
                           "c, csharp, godot, godot4, python or javascript (default: as the files "
                           "here suggest)"}},
            .run = do_init,
            .reads_project = false};
}

}  // namespace ticktape
