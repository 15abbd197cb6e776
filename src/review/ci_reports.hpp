// Results of `check`, in the forms that CI services show or keep.
#pragma once

#include "playback/playback.hpp"
#include "review/review.hpp"

namespace ticktape {

/// "3 passed, 1 failed".
std::string tally_of(std::span<const CheckResult> results, bool updating);

std::string junit_xml(std::span<const CheckResult> results);

/// A workflow command for GitHub Actions, with its line end; empty for a pass.
std::string github_annotation(const CheckResult& result);

/// Plays the results that have evidence, as far as there is room.
std::string html_report(const Review& review, std::span<const ModelType> models,
                        const TraceSpace& space);

}  // namespace ticktape
