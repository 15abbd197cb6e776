// Files of the process's own in the folder for temporary ones.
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

    /// In one step, so that nobody sees a part of it there. Throws Error.
    void move_to(const std::filesystem::path& path);

private:
    std::filesystem::path path_;
};

/// The folder goes when this does, with all that is in it. Only its owner can look into it.
class ScratchFolder {
public:
    /// Throws Error.
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    /// It is absolute.
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

}  // namespace ticktape
