#include "run/scenario/holds_trace.hpp"

#include <algorithm>
#include <array>

#include "base/io/output_file.hpp"
#include "base/text.hpp"
#include "input/formats/input_csv.hpp"
#include "input/recording.hpp"
#include "run/scenario/replay_file.hpp"
#include "table/formats/layout.hpp"

namespace ticktape {
namespace {

bool is_header_of_state(std::span<const std::string> header, const TableOptions& options,
                        MixedCsv mixed) {
    const auto is_input = [&](std::string_view name) {
        return !options.is_key(name) && is_input_column(name);
    };
    const auto is_state = [](std::string_view name) {
        return !name.empty() && !is_input_column(name);
    };
    return std::ranges::any_of(header, is_state) &&
           (mixed == MixedCsv::trace || std::ranges::none_of(header, is_input));
}

/// A log's first pair may have the name of a replay's key.
bool starts_with_row_of_pairs(InputFile& file, const TableOptions& options) {
    const std::vector<std::string_view> lines = file.peek_lines();
    const auto first = std::ranges::find_if(
        lines, [](std::string_view line) { return !line.empty() && !line.starts_with('#'); });
    return first != lines.end() && form_of_row(*first, options);
}

}  // namespace

bool holds_trace(InputFile& file, const TableOptions& options, MixedCsv mixed) {
    const std::string extension = format_extension(file.location().source);
    if (is_replay(file) && (extension == ".toml" || !starts_with_row_of_pairs(file, options))) {
        return false;
    }
    const Layout layout = find_layout(file, options);
    if (layout.table && !layout.table->is_loose) {
        return is_header_of_state(layout.table->header, options, mixed);
    }
    const RecordingFormat* const recording = find_recording_format(file);
    if (layout.table) {
        // A tape's comment can look like a header.
        return recording == nullptr || recording == &input_csv_format;
    }
    if (layout.log &&
        (recording == nullptr || (!layout.is_guess && layout.log->kind != RowForm::Kind::bare))) {
        return true;
    }
    // The name only decides which reader gets to say what is wrong with the file.
    constexpr auto of_logs =
        std::to_array<std::string_view>({".jsonl", ".ndjson", ".json", ".log"});
    return (extension == ".csv" && mixed == MixedCsv::trace) ||
           (recording == nullptr && std::ranges::count(of_logs, extension) > 0);
}

}  // namespace ticktape
