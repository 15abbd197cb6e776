// Telling a trace from the files that can be run.
#pragma once

#include <cstdint>

#include "base/io/input_file.hpp"
#include "table/table_options.hpp"

namespace ticktape {

/// What a CSV file is that has columns of input, and others too.
enum class MixedCsv : std::uint8_t { trace, recording };

/// Whether the file is a trace. This only peeks. Throws Error.
bool holds_trace(InputFile& file, const TableOptions& options, MixedCsv mixed);

}  // namespace ticktape
