// For builds without RapidJSON.

#include "table/formats/layout.hpp"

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

const LogFormat json_lines_format{starts_with_object, refuse_json_lines};

}  // namespace ticktape
