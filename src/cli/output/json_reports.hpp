// What `--json` prints: one object and a line end. It is all here because the library is slow to
// compile.
#pragma once

#include <span>
#include <string>

#include "review/review.hpp"
#include "tools/search/fuzz_scenario.hpp"
#include "tools/sweep/sweep.hpp"
#include "tools/synctest/synctest.hpp"
#include "verify/diff/vote.hpp"

namespace ticktape {

std::string to_json(const Vote& vote, std::span<const Warning> doubts);
std::string to_json(const Review& review, std::span<const std::filesystem::path> orphans);
std::string to_json(const ModelType& model);
std::string to_json(std::span<const ModelType> models);
std::string to_json(const SyncResult& result, std::span<const Warning> doubts);
std::string to_json(const Sweep& sweep, std::span<const Warning> doubts);
std::string to_json(const FuzzReport& report, bool has_goal, std::span<const Warning> doubts);
std::string to_json(const SmallReplay& replay, std::span<const Warning> doubts);

}  // namespace ticktape
