// Keeping a command's outputs off its inputs, and off each other.

#pragma once

#include <filesystem>
#include <vector>

namespace ticktape {

/// Files are told apart by what they are, and not by their names. An empty path is no file.
class FilesInUse {
public:
    /// Marks an input as in use. `-` is the file behind stdin, if there is one.
    void add_input(const std::filesystem::path& path);
    void add_inputs(const FilesInUse& more) {
        paths_.insert(paths_.end(), more.paths_.begin(), more.paths_.end());
    }

    /// Throws Error if writing `path` would destroy a file that is in use. `-` is stdout.
    void require_unused(const std::filesystem::path& path) const;

    /// Marks an output as in use. Throws Error if it is in use already.
    void add_output(const std::filesystem::path& path);

    /// Lets an output replace `path`.
    void release(const std::filesystem::path& path);

private:
    std::vector<std::filesystem::path> paths_;
};

}  // namespace ticktape
