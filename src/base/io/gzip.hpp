// gzip on top of a stream.
#pragma once

#include <memory>

#include "base/io/stream.hpp"

namespace ticktape {

/// What a file decompresses to, or its own bytes if it is not compressed. Nothing must have been
/// read from it. Reading throws Error if the data is damaged or cut short. Whatever follows the
/// compressed data is passed over, as old libTAS movies need.
std::unique_ptr<Source> gunzip(const FileHandle& file);

/// The same for a stream, which goes through a temporary file. Throws Error.
std::unique_ptr<Source> gunzip(Source& packed);

/// Compresses into `packed`. The header has no name or time, so equal input gives equal bytes.
std::unique_ptr<Sink> gzip(std::unique_ptr<Sink> packed);

/// The CRC-32 of some bytes and these, from that of those before; 0 for none.
std::uint64_t extend_crc(std::uint64_t crc, std::string_view bytes);

}  // namespace ticktape
