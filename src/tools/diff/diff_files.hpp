// What `diff` does: two files compared, with the input that led there and a report.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>

#include "run/scenario/options.hpp"
#include "verify/diff/difference.hpp"
#include "verify/diff/options.hpp"

namespace ticktape {

struct DiffRequest {
    Both<std::filesystem::path> traces;
    DiffOptions options;
    std::filesystem::path input;          ///< A recording or a replay; may be empty.
    std::span<const Override> overrides;  ///< For that, and for the scene.
    std::filesystem::path report;         ///< Empty if no page is wanted.
    std::size_t most_listed = screenful_of_columns;
    Warn warn;
};

struct DiffResult {
    Difference difference;
    std::string text;  ///< For people.
};

/// Throws Error.
DiffResult diff_files(const DiffRequest& request);

}  // namespace ticktape
