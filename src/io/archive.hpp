// The files inside a tar or zip archive.
#pragma once

#include "io/input_file.hpp"

namespace ticktape {

/// Tells by its name, without any folder, whether a member of an archive is wanted.
using MemberTest = std::function<bool(std::string_view name)>;

struct ArchiveMember {
    std::string name;  ///< Without any folder.
    InputFile file;
};

bool is_tar(InputFile& file);
bool is_zip(InputFile& file);

/// Reads the wanted members into memory. Nothing is unpacked to disk. Throws Error.
std::vector<ArchiveMember> read_archive(InputFile& file, const MemberTest& is_wanted);

}  // namespace ticktape
