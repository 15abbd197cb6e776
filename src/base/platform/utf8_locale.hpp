// For libraries that convert names to the locale, and drop those that it cannot hold.
#pragma once

#include <functional>

namespace ticktape {

/// Calls `work` with this thread in a UTF-8 locale, if the system has one. That is for libraries
/// that convert names to the locale, and drop those that it cannot hold.
void with_utf8_locale(const std::function<void()>& work);

}  // namespace ticktape
