// The one way out for every file that ticktape writes, and the guards against writing over one.
#pragma once

#include <filesystem>
#include <vector>

#include "base/io/stream.hpp"

namespace ticktape {

/// Whether `finish()` waits for the disk, so that the bytes outlast a power cut. A log may be
/// finished many times.
enum class Durability : std::uint8_t { cached, synced };

/// Opens `path` for writing; `-` is stdout, and a name that ends in `.gz` is compressed.
///
/// A regular file appears whole, at `finish()`, or not at all: until then the bytes go to a file
/// beside it, which the sink removes if it is destroyed first. A device or pipe is written
/// directly. Throws Error.
std::unique_ptr<Sink> open_output(const std::filesystem::path& path,
                                  Durability durability = Durability::cached);

/// Opens a file that is written in place, so that it holds what came before a crash. It keeps its
/// first `kept` bytes. Throws Error.
std::unique_ptr<Sink> open_log(const std::filesystem::path& path, std::uint64_t kept,
                               Durability durability = Durability::cached);

/// Writes a whole file through `open_output`. Throws Error.
void write_file(const std::filesystem::path& path, std::string_view bytes);

/// Whether a rename onto `path` would do harm or fail. /dev/stdout and /dev/fd/3 count even when
/// they lead to a regular file, because the shell has that file open.
bool is_stream(const std::filesystem::path& path);

/// The extension of `path` in lower case, with its dot, looking past a final `.gz`.
std::string format_extension(const std::filesystem::path& path);

/// Whether the two paths lead to one regular file, which need not exist yet.
bool same_file(const std::filesystem::path& a, const std::filesystem::path& b);

/// Opens the file, which is made if need be, and locks it until the handle is closed or the process
/// dies. Null if another has the lock. Throws Error.
FileHandle lock_file(const std::filesystem::path& path);

/// Keeps a command's outputs off its inputs, and off each other. Files are told apart by what they
/// are, and not by their names. An empty path is no file.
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
