#include "base/io/archive.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/platform/system.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

[[noreturn]] void report_damage(archive* reader) {
    const char* const reason = archive_error_string(reader);
    throw Error(fmt::format("the archive is damaged or cut short: {}",
                            printable(reason != nullptr ? reason : "it cannot be read")),
                "save or copy it again");
}

/// Reads the present member, and subtracts its size from the bytes of `room` that are left.
std::string read_member(archive* reader, std::size_t& room) {
    std::string bytes;
    std::vector<char> block(std::size_t{1} << 16);
    while (const la_ssize_t count = archive_read_data(reader, block.data(), block.size())) {
        if (count < 0) {
            report_damage(reader);
        }
        bytes.append(block.data(), static_cast<std::size_t>(count));
        if (bytes.size() > room) {
            throw Error(fmt::format("the archive unpacks to more than {} MiB",
                                    limits::whole_file_bytes / limits::mebibyte),
                        "check that this is the right file");
        }
    }
    room -= bytes.size();
    return bytes;
}

std::vector<ArchiveMember> read_members(InputFile& file, const MemberTest& is_wanted) {
    const std::string_view bytes = file.peek_all();
    const std::unique_ptr<archive, decltype(&archive_read_free)> reader(archive_read_new(),
                                                                        archive_read_free);
    archive_read_support_format_tar(reader.get());
    archive_read_support_format_zip(reader.get());
    int status = archive_read_open_memory(reader.get(), bytes.data(), bytes.size());

    std::vector<ArchiveMember> members;
    std::size_t room = limits::whole_file_bytes;
    archive_entry* entry = nullptr;
    while (status == ARCHIVE_OK || status == ARCHIVE_WARN) {
        if (entry != nullptr && archive_entry_pathname(entry) != nullptr) {
            const std::string_view path = archive_entry_pathname(entry);
            const std::string name(path.substr(path.rfind('/') + 1));
            if (is_wanted(name)) {
                members.push_back(
                    {name, InputFile({fmt::format("{}({})", file.whole().source, name)},
                                     text_source(read_member(reader.get(), room)))});
            }
        }
        status = archive_read_next_header(reader.get(), &entry);
    }
    if (status != ARCHIVE_EOF) {
        report_damage(reader.get());
    }
    return members;
}

}  // namespace

std::vector<ArchiveMember> read_archive(InputFile& file, const MemberTest& is_wanted) {
    std::vector<ArchiveMember> members;
    with_utf8_locale(
        [&] { members = blame(file.whole(), [&] { return read_members(file, is_wanted); }); });
    return members;
}

}  // namespace ticktape
