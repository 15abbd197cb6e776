// For builds without RapidJSON.

#include "table/table_format.hpp"

namespace ticktape {
namespace {

bool starts_with_object(std::span<const std::string_view> lines, const TableOptions& /*options*/) {
    return !lines.empty() && lines.front().starts_with('{');
}

// NOLINTNEXTLINE(performance-unnecessary-value-param): every format's reader takes its file.
std::unique_ptr<RowReader> refuse_json_lines(InputFile file, const TableOptions& /*options*/) {
    throw Error(file.whole(), "this build has no support for JSON Lines",
                "build with -DTICKTAPE_JSON_LINES=ON");
}

}  // namespace

const TableFormat json_lines_format{.extension = ".jsonl",
                                    .recognises = starts_with_object,
                                    .start_reader = refuse_json_lines,
                                    .start_writer = nullptr,
                                    .names_cells = true};

}  // namespace ticktape
