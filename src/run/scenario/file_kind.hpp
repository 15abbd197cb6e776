// Keeping an output off a file of another kind, which somebody may have made by hand.
#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <string_view>

#include "base/io/output_file.hpp"

namespace ticktape {

enum class FileKind : std::uint8_t {
    trace,
    golden,
    recording,
    replay,
    pattern,
    scene,
    snapshot,
    other
};

/// Throws Error unless an output of that kind may replace what is at `path`. Any output may replace
/// its own kind, a trace or an `other` file. A `golden` has the hash of its skipped ticks, which no
/// output but `check --update` would write again.
void require_replaceable(const std::filesystem::path& path, FileKind output);

/// Throws Error if the golden of `replay` is a link to another replay's, or to anything but a
/// trace. Nobody types the name of a golden, and a link in its place may come with a pull request.
void require_replaceable_golden(const std::filesystem::path& replay, std::string_view set = {});

/// Marks reports as outputs, and throws Error now if one could not be written later. An empty path
/// is no report.
void reserve_reports(FilesInUse& files, std::initializer_list<std::filesystem::path> reports);

}  // namespace ticktape
