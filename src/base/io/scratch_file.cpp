#include "base/io/scratch_file.hpp"

#include <cerrno>
#include <random>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/io/stream.hpp"

namespace ticktape {

ScratchFile::ScratchFile(std::string_view extension) {
    std::error_code error;
    const std::filesystem::path folder = std::filesystem::temp_directory_path(error);
    for (std::random_device random; !error;) {
        const std::filesystem::path candidate =
            folder / fmt::format("ticktape-{:08x}{}", random(), extension);
        if (open_file(candidate, "wbx")) {
            path_ = candidate;
            return;
        }
        error.assign(errno == EEXIST ? 0 : errno, std::generic_category());
    }
    throw Error("cannot make a temporary file: " + error.message(),
                "set TMPDIR to a writable folder");
}

ScratchFile::~ScratchFile() {
    std::error_code ignored;
    std::filesystem::remove(path_, ignored);
}

}  // namespace ticktape
