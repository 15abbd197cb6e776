// What `diff` does: files compared, with the input that led there and a report.
#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "playback/playback.hpp"
#include "run/scenario/options.hpp"
#include "verify/diff/vote.hpp"

namespace ticktape {

struct DiffRequest {
    std::vector<std::filesystem::path> traces;  ///< At least two.
    std::vector<Moment> shifts;   ///< By how much each trace after the first is late; may be empty.
    DiffOptions options;          ///< Without what the overrides say.
    std::filesystem::path input;  ///< A recording or a replay; may be empty.
    std::span<const Override>
        overrides;                   ///< For the input, the scene, and how the traces are read.
    std::filesystem::path report;    ///< Empty if no page is wanted.
    std::filesystem::path markdown;  ///< The caller writes it. It must not replace an input.
    std::size_t most_listed = screenful_of_columns;
    Warn warn;
    std::span<const ModelType> models{};  ///< For how a replay that is the input looks.
    TraceSpace space{};
    Both<std::string> names{};            ///< For two traces, in place of their paths.
    std::optional<TableOptions> table{};  ///< How they are read, in place of what the flags say.
};

struct DiffResult {
    Vote vote;         ///< Two traces have no outliers.
    std::string text;  ///< For people.
};

/// Throws Error.
DiffResult diff_files(const DiffRequest& request);

}  // namespace ticktape
