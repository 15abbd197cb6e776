#include "run/scenario/file_kind.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "base/io/csv.hpp"
#include "base/io/output_file.hpp"
#include "circuit/circuit.hpp"
#include "input/formats/input_csv.hpp"
#include "input/recording.hpp"
#include "run/scenario/replay_file.hpp"
#include "run/scenario/replay_paths.hpp"
#include "scene/formats/scene_file.hpp"
#include "sim/snapshot/header.hpp"
#include "table/column_set.hpp"
#include "table/formats/layout.hpp"

namespace ticktape {
namespace {

namespace fs = std::filesystem;

/// A game's trace may have columns of input, and a recording may have notes. Of those two, only the
/// trace has a row 0.
FileKind kind_of_table(CsvReader csv) {
    if (std::ranges::count(csv.header(), skipped_hash_name) > 0) {
        return FileKind::golden;
    }
    const auto inputs = std::ranges::count_if(csv.header(), is_input_column);
    const bool is_mixed = inputs < std::ssize(csv.header());
    const bool has_only_key = inputs < 2;
    return has_only_key || (is_mixed && csv.next_row() && csv.cells().front() == "0")
               ? FileKind::trace
               : FileKind::recording;
}

FileKind kind_of_content(InputFile file, std::string_view extension) {
    if (is_snapshot(file)) {
        return FileKind::snapshot;
    }
    // Reports may quote a file of any kind, and the GLB of a run looks like a level.
    const std::string_view head = file.peek(1);
    if (head.starts_with('<') || head.starts_with("## ticktape: ") ||
        (head.starts_with('{') && extension != ".gltf") ||
        (head.starts_with("glTF") &&
         head.find(R"("generator":"ticktape")") != std::string_view::npos)) {
        return FileKind::other;
    }
    if (is_replay(file)) {
        return FileKind::replay;
    }
    if (Layout layout = find_layout(file, {}); layout.table && !layout.table->is_loose) {
        return kind_of_table(CsvReader(std::move(file), std::move(*layout.table)));
    }
    if (find_recording_format(file) != nullptr) {
        return FileKind::recording;
    }
    if (holds_pattern(file)) {
        return FileKind::pattern;
    }
    return holds_scene(file) ? FileKind::scene : FileKind::other;
}

FileKind kind_of_file(const fs::path& path) {
    std::error_code error;
    const fs::path target = fs::canonical(path, error);
    if (is_stream(path) || error || fs::file_size(target, error) == 0) {
        return FileKind::other;
    }
    // Other extensions tell what even a damaged file is, but these two are used for anything.
    const std::string extension = format_extension(target);
    const bool name_tells = extension != ".csv" && extension != ".txt";
    try {
        return kind_of_content({{name_tells ? target.string() : ""}, file_source(target)},
                               extension);
    } catch (const Error&) {
        return FileKind::other;
    }
}

}  // namespace

void require_replaceable(const fs::path& path, FileKind output) {
    const FileKind kind = kind_of_file(path);
    if (kind != output && kind != FileKind::trace && kind != FileKind::other) {
        constexpr std::array names = {"trace",   "golden", "recording", "replay",
                                      "pattern", "scene",  "snapshot"};
        throw Error({path.string()},
                    fmt::format("this is a {}, which the output would replace",
                                names.at(static_cast<std::size_t>(kind))),
                    "write to another name, or remove the file first");
    }
}

void reserve_reports(FilesInUse& files, std::initializer_list<fs::path> reports) {
    for (const fs::path& report : reports) {
        if (!report.empty()) {
            files.add_output(report);
            require_replaceable(report, FileKind::other);
        }
        // A named pipe's reader would take the end of this trial for the end of the report.
        if (!report.empty() && !is_stream(report)) {
            open_output(report);
        }
    }
}

void require_replaceable_golden(const fs::path& replay, std::string_view set) {
    const fs::path path = golden_of(replay, set);
    std::error_code ignored;
    if (!fs::is_symlink(path, ignored)) {
        return;
    }
    const fs::path target = fs::canonical(path, ignored);
    const FileKind kind = kind_of_file(path);
    if (format_extension(target) != ".csv" ||
        (kind != FileKind::trace && kind != FileKind::golden)) {
        throw Error({path.string()}, "this is a link, and does not lead to a CSV trace",
                    "remove the link");
    }
    const fs::path owner = replay_of(target);
    if (has_golden_name(target) && fs::exists(owner) &&
        (!set.empty() || !fs::equivalent(owner, replay, ignored))) {
        throw Error({path.string()}, "this is a link to the golden of " + owner.string(),
                    "update that replay, or remove the link");
    }
}

}  // namespace ticktape
