// What `init` does: a kit, a project file and a first replay, in the current folder.
#pragma once

#include <string>
#include <string_view>

namespace ticktape {

/// If `name` is empty, the kit is told from the folder's files. No file is replaced. Returns what
/// was done and what is left to do, in lines that end with LF. Throws Error.
std::string init_project(std::string_view name);

}  // namespace ticktape
