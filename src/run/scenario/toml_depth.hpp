// A limit on how deeply TOML nests. toml++ has none for dotted keys, and would run out of stack.
#pragma once

#include <string>
#include <string_view>

namespace ticktape {

/// Throws Error, at a line of the file `name`, if `toml` is past the limit.
void require_shallow_toml(std::string_view toml, const std::string& name);

}  // namespace ticktape
