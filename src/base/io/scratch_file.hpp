// Files of the process's own in the folder for temporary ones.
#pragma once

#include <filesystem>
#include <string_view>

namespace ticktape {

/// A new, empty file, which is removed when this object is destroyed.
class ScratchFile {
public:
    /// Throws Error.
    explicit ScratchFile(std::string_view extension);
    ScratchFile(const ScratchFile&) = delete;
    ScratchFile& operator=(const ScratchFile&) = delete;
    ~ScratchFile();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    /// Renames the file in one step, so that nobody sees a part of it at `path`. Throws Error.
    void move_to(const std::filesystem::path& path);

private:
    std::filesystem::path path_;
};

/// A new folder that only its owner can look into. It is removed, with all that is in it, when this
/// object is destroyed.
class ScratchFolder {
public:
    /// Throws Error.
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    /// The folder's absolute path.
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

}  // namespace ticktape
