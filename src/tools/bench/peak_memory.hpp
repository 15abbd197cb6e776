// The most memory that this process has had resident. Only Linux tells.
#pragma once

#include <cstdint>
#include <optional>

namespace ticktape {

/// Makes the peak start again from what is resident now.
void reset_peak_memory();

/// In bytes.
std::optional<std::uint64_t> peak_memory();

}  // namespace ticktape
