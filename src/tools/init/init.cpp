#include "tools/init/init.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.hpp"
#include "base/io/output_file.hpp"
#include "base/parse.hpp"
#include "base/platform/system.hpp"
#include "base/text.hpp"
#include "run/scenario/replay_writer.hpp"
#include "tools/init/kit_files.hpp"

namespace ticktape {
namespace {

namespace fs = std::filesystem;

struct Kit {
    std::string_view name;
    std::string_view signs;       ///< Globs of files that such a game has at its top.
    std::string_view command;     ///< Starts the game. `{}` is what `candidates` come to.
    std::string_view candidates;  ///< Files, or programs on the PATH. The first that exists counts.
    std::string_view next_step;   ///< Empty if the game needs no edit.
};

constexpr auto kits = std::to_array<Kit>({
    {"c", "*.c *.cpp CMakeLists.txt Makefile meson.build", "./{}", "game build/game main a.out",
     "Pass the game's input and state through ticktape.h, and build it."},
    {"csharp", "*.csproj *.sln *.cs", "dotnet run --no-build", "",
     "Pass the game's input and state through Ticktape.cs, and build it."},
    {"godot", "", "", "",
     "Make addons/ticktape/ticktape.gd an autoload named Ticktape, and tell it what to watch."},
    {"godot4", "", "addons/ticktape/launch {}", "godot4 godot", ""},
    {"python", "*.py pyproject.toml", "python3 {}", "main.py game.py app.py *.py",
     "Pass the game's input and state through ticktape.py."},
    {"javascript", "package.json *.mjs *.js", "node {}",
     "game.mjs main.mjs index.mjs game.js main.js index.js *.mjs *.js",
     "Pass the game's input and state through ticktape.mjs."},
});

constexpr std::string_view project_text =
    R"(# Defaults for every replay. A replay overrides them, and a flag overrides both.
# ticktape reads this file only when it is run in this folder.

exec = {}

# timeout = 60                  # Seconds for one run.
# paths = ["replays"]           # Where a bare `ticktape check` looks.
# controls = ["w a s d", "space"]  # What `fuzz` presses, if not all that the game lists.

# [tolerance]
# "cam.*" = 1e-5

# [[expect]]
# always = "player.pos.y > -100"
)";

constexpr std::string_view first_replay_name = "start.replay.toml";
constexpr std::string_view first_replay_text =
    R"(# The game starts, and runs for 60 ticks without input.
format = 1
ticks = 60
allow = ["other-rate"]

[[expect]]
column = "*"
finite = true
)";

/// The first file here that matches, and is not a kit's; empty if there is none.
std::string find_file(std::string_view glob) {
    std::set<std::string> names;
    for (const fs::directory_entry& entry : fs::directory_iterator(".")) {
        const std::string name = entry.path().filename().string();
        if (matches_glob(glob, name) && !starts_with_ignoring_case(name, "ticktape.")) {
            names.insert(name);
        }
    }
    return names.empty() ? "" : *names.begin();
}

const Kit& guess_kit() {
    if (fs::exists("project.godot")) {
        const bool is_third = matches_glob("*config_version=4*", bytes_of_file("project.godot"));
        return *find_named(kits, is_third ? "godot" : "godot4");
    }
    std::vector<Kit> fitting;
    std::ranges::copy_if(kits, std::back_inserter(fitting), [](const Kit& kit) {
        return std::ranges::any_of(words(kit.signs),
                                   [](std::string_view sign) { return !find_file(sign).empty(); });
    });
    if (fitting.size() != 1) {
        throw Error(
            "the files here do not show which kit the game needs",
            fmt::format("name one: ticktape init {}",
                        fmt::join(fitting.empty() ? names_of(kits) : names_of(fitting), "|")));
    }
    return *find_named(kits, fitting.front().name);
}

bool is_on_path(std::string_view program) {
    const std::string folders = environment_variable("PATH");
    const std::string file = std::string(program) + program_extension;
    return std::ranges::any_of(split(folders, path_separator), [&](std::string_view folder) {
        std::error_code ignored;
        return fs::is_regular_file(fs::path(folder) / file, ignored);
    });
}

/// A file's name goes into a command for the shell, so only a plain one will do.
bool is_plain_word(std::string_view name) {
    return !name.empty() && name.front() != '-' && std::ranges::all_of(name, [](char c) {
        return is_letter(c) || is_digit(c) || c == '.' || c == '_' || c == '-' || c == '/';
    });
}

/// Godot 3 has a program of its own for runs without a window, and has to be told the physics rate.
std::string godot3_command() {
    const std::string settings = bytes_of_file("project.godot");
    std::int64_t rate = 60;
    for (std::string_view line : split(settings, '\n')) {
        if (take_until(line, '=') == "common/physics_fps") {
            rate = parse_integer(line).value_or(rate);
        }
    }
    const bool has_server = is_on_path("godot3-server");
    return fmt::format("{}{} --fixed-fps {}",
                       has_server || is_on_path("godot3") ? "godot3" : "godot",
                       has_server ? "${TICKTAPE_INPUT:+-server}" : "", rate);
}

std::string guess_command(const Kit& kit) {
    if (kit.name == "godot") {
        return godot3_command();
    }
    const std::vector<std::string_view> candidates = words(kit.candidates);
    for (const std::string_view candidate : candidates) {
        const std::string name =
            candidate.starts_with('*') ? find_file(candidate) : std::string(candidate);
        const bool is_there = kit.signs.empty() ? is_on_path(name) : fs::is_regular_file(name);
        if (is_plain_word(name) && is_there) {
            return fmt::format(fmt::runtime(kit.command), name);
        }
    }
    return fmt::format(fmt::runtime(kit.command), candidates.empty() ? "" : candidates.front());
}

/// Returns a line that says what became of the file.
std::string write_if_new(const fs::path& path, std::string_view bytes) {
    if (exists(symlink_status(path))) {
        return fmt::format("kept   {}{}\n", path.generic_string(),
                           bytes_of_file(path) == bytes ? "" : ", which differs from a new one");
    }
    if (path.has_parent_path()) {
        create_directories(path.parent_path());
    }
    write_file(path, bytes);
    if (bytes.starts_with("#!")) {
        permissions(path, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                    fs::perm_options::add);
    }
    return fmt::format("wrote  {}\n", path.generic_string());
}

}  // namespace

std::string init_project(std::string_view name) {
    const Kit* const kit = name.empty() ? &guess_kit() : find_named(kits, name);
    if (kit == nullptr) {
        throw Error("there is no kit " + quote(name), suggest(name, names_of(kits)));
    }
    std::string text;
    for (const KitFile& file : kit_files()) {
        if (std::string_view path = file.path; take_until(path, '/') == kit->name) {
            text += write_if_new(path, file.bytes);
        }
    }
    const bool has_project = exists(fs::symlink_status(project_file_name));
    const std::string command = guess_command(*kit);
    text += write_if_new(project_file_name, fmt::format(project_text, toml_string(command)));
    text += write_if_new(first_replay_name, first_replay_text);

    text += "\nNext:\n";
    text += kit->next_step.empty() ? "" : fmt::format("  {}\n", kit->next_step);
    if (!has_project) {
        text += fmt::format("  See that `{}` starts the game, or change `exec` in {}.\n", command,
                            project_file_name);
    }
    return text + "  ticktape record first.replay.toml\n  ticktape check\n";
}

}  // namespace ticktape
