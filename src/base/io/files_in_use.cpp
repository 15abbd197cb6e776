#include "base/io/files_in_use.hpp"

#include <ticktape/error.hpp>

#include "base/io/output_file.hpp"

namespace ticktape {

namespace {

std::filesystem::path file_behind_output(const std::filesystem::path& path) {
    return path == "-" ? "/dev/stdout" : path;
}

}  // namespace

void FilesInUse::add_input(const std::filesystem::path& path) {
    paths_.push_back(path == "-" ? "/dev/stdin" : path);
}

void FilesInUse::require_unused(const std::filesystem::path& path) const {
    for (const std::filesystem::path& used : paths_) {
        if (same_file(file_behind_output(path), used)) {
            throw Error({path == "-" ? "stdout" : path.string()}, "this run already uses that file",
                        "write to another name");
        }
    }
}

void FilesInUse::add_output(const std::filesystem::path& path) {
    require_unused(path);
    if (!is_stream(path)) {
        paths_.push_back(path);
    }
}

void FilesInUse::release(const std::filesystem::path& path) {
    std::erase_if(paths_, [&](const std::filesystem::path& used) { return same_file(path, used); });
}

}  // namespace ticktape
