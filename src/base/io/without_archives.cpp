// For builds without libarchive.

#include "base/io/archive.hpp"

namespace ticktape {

std::vector<ArchiveMember> read_archive(InputFile& file, const MemberTest& /*is_wanted*/) {
    throw Error(file.whole(), "this build has no support for zip files and libTAS movies",
                "build with -DTICKTAPE_CODECS=ON");
}

}  // namespace ticktape
