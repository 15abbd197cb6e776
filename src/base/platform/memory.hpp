// What the system knows and can do about this process's memory. Most of it only Linux does.
#pragma once

#include <cstdint>
#include <optional>

namespace ticktape {

/// Gives the heap's free pages back to the system. Large blocks would not reuse them.
void release_free_pages() noexcept;

/// Makes `peak_memory` start again from what is resident now.
void reset_peak_memory();

/// The most bytes that have been resident; nothing if the system does not say.
std::optional<std::uint64_t> peak_memory();

}  // namespace ticktape
