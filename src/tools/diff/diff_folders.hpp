// What `diff` does with two folders: each trace is compared with the one of the same path.
#pragma once

#include <vector>

#include "review/check_result.hpp"
#include "tools/diff/diff_files.hpp"

namespace ticktape {

/// The request's two `traces` are the old folder and the new. A replay beside a golden says how
/// to read and to measure that, and is never run. Throws Error if there are no traces at all.
std::vector<CheckResult> diff_folders(const DiffRequest& request);

/// `result` with what a comparison of two files has found.
void note_comparison(CheckResult& result, const DiffResult& comparison);

/// Such as "3 same, 1 different".
std::string tally_of_pairs(std::span<const CheckResult> results);

}  // namespace ticktape
