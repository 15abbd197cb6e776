// When two cells of a trace are the same.
#pragma once

#include <string_view>

namespace ticktape {

/// Whether two cells hold the same value, however it is spelled.
///
/// Numbers are the same if they are the same decimal, or faithful spellings of the same binary32 or
/// binary64: each reads back to it, and each has the digits that printing it would give. So `0.1`
/// is `0.100000001` but not `0.100000002`, and 0 is not -0. Two integers or two hashes are never
/// rounded. All NaNs are the same. Anything else is compared as text.
bool same_value(std::string_view a, std::string_view b);

}  // namespace ticktape
