// Results of `check`, in the forms that CI services show.
#pragma once

#include "tools/check/check.hpp"

namespace ticktape {

/// "3 passed, 1 failed".
std::string tally_of(std::span<const CheckResult> results, bool updating);

std::string junit_xml(std::span<const CheckResult> results);

/// A workflow command for GitHub Actions, with its line end; empty for a pass.
std::string github_annotation(const CheckResult& result);

/// Runs the first failures again, for their pictures.
std::string html_report(std::span<const CheckResult> results, const CheckOptions& options);

}  // namespace ticktape
