// What `--json` prints: one object and a line end. It is all here because the library is slow to
// compile.
#pragma once

#include "check/check.hpp"

namespace ticktape {

std::string to_json(const Difference& difference);
std::string to_json(std::span<const CheckResult> results);
std::string to_json(const ModelType& model);
std::string to_json(std::span<const ModelType> models);

}  // namespace ticktape
