#include "base/io/scratch_file.hpp"

#include <cerrno>
#include <random>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/io/stream.hpp"

namespace ticktape {

namespace {

namespace fs = std::filesystem;

Error no_scratch(const std::error_code& error) {
    return {"cannot make a temporary file: " + error.message(), "set TMPDIR to a writable folder"};
}

/// Tries names until `make` finds one that is not taken.
template <class Make>
fs::path make_scratch(std::string_view extension, Make make) {
    std::error_code error;
    const fs::path folder = fs::temp_directory_path(error);
    for (std::random_device random; !error;) {
        const fs::path candidate = folder / fmt::format("ticktape-{:08x}{}", random(), extension);
        if (make(candidate, error)) {
            return fs::absolute(candidate);
        }
    }
    throw no_scratch(error);
}

bool make_new_file(const fs::path& path, std::error_code& error) {
    if (open_file(path, "wbx")) {
        return true;
    }
    error.assign(errno == EEXIST ? 0 : errno, std::generic_category());
    return false;
}

bool make_private_folder(const fs::path& path, std::error_code& error) {
    if (!fs::create_directory(path, error)) {
        return false;
    }
    std::error_code ignored;  // Not every file system has permissions.
    fs::permissions(path, fs::perms::owner_all, ignored);
    return true;
}

}  // namespace

ScratchFile::ScratchFile(std::string_view extension)
    : path_(make_scratch(extension, make_new_file)) {}

ScratchFile::~ScratchFile() {
    std::error_code ignored;
    fs::remove(path_, ignored);
}

void ScratchFile::move_to(const fs::path& path) {
    std::error_code error;
    fs::rename(path_, path, error);
    if (error) {
        throw no_scratch(error);
    }
    path_ = path;
}

ScratchFolder::ScratchFolder() : path_(make_scratch("", make_private_folder)) {}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

}  // namespace ticktape
