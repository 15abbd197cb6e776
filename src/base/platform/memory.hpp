// What the system knows and can do about this process's memory. Most of it only Linux does.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

namespace ticktape {

void advise_huge_pages(void* block, std::size_t bytes) noexcept;

/// Gives the heap's free pages back to the system. Large blocks would not make use of them.
void release_free_pages() noexcept;

/// Makes the peak start again from what is resident now.
void reset_peak_memory();

/// The most bytes that have been resident.
std::optional<std::uint64_t> peak_memory();

}  // namespace ticktape
