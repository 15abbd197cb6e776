// The files inside a tar or zip archive.
#pragma once

#include <functional>
#include <string_view>

#include "base/io/input_file.hpp"

namespace ticktape {

/// Tells by its name, without any folder, whether a member of an archive is wanted.
using MemberTest = std::function<bool(std::string_view name)>;

struct ArchiveMember {
    std::string name;  ///< Without any folder.
    InputFile file;
};

inline bool is_tar(InputFile& file) {
    constexpr std::size_t header_size = 512;
    constexpr std::size_t magic_at = 257;
    const std::string_view bytes = file.peek(header_size);
    return bytes.size() >= header_size && bytes.substr(magic_at).starts_with("ustar") &&
           bytes[magic_at - 1] == '\0';
}

inline bool is_zip(InputFile& file) {
    return file.peek(4).starts_with("PK\3\4");
}

/// Reads the wanted members into memory. Nothing is unpacked to disk. Throws Error.
std::vector<ArchiveMember> read_archive(InputFile& file, const MemberTest& is_wanted);

}  // namespace ticktape
