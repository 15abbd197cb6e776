// gzip on top of a stream.
#pragma once

#include <memory>

#include "base/io/stream.hpp"

namespace ticktape {

/// The first bytes of gzip data.
inline constexpr std::string_view gzip_magic = "\x1f\x8b";

/// Inflates `packed` as it is read. Several members are joined. Anything else after a member is
/// ignored, as old libTAS movies need. Reading throws Error if the data is damaged or cut short.
std::unique_ptr<Source> gunzip(std::unique_ptr<Source> packed);

/// Compresses into `packed`. The header has no name or time, so equal input gives equal bytes.
std::unique_ptr<Sink> gzip(std::unique_ptr<Sink> packed);

/// The CRC-32 of some data followed by `bytes`, given the `crc` of that data (0 if it is empty).
std::uint64_t extend_crc(std::uint64_t crc, std::string_view bytes);

}  // namespace ticktape
