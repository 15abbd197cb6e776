// A file of the process's own in the folder for temporary ones.
#pragma once

#include <filesystem>
#include <string_view>

namespace ticktape {

/// The file goes when this does.
class ScratchFile {
public:
    /// Throws Error.
    explicit ScratchFile(std::string_view extension);
    ScratchFile(const ScratchFile&) = delete;
    ScratchFile& operator=(const ScratchFile&) = delete;
    ~ScratchFile();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

}  // namespace ticktape
