// What a kit writes into a tape besides the input, so that the session can be played again.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/error.hpp"
#include "base/io/input_file.hpp"

namespace ticktape {

struct Session {
    std::vector<SourcedText> parameters;  ///< Each as `NAME=VALUE`.

    /// For each tick, the digest of the rows that live play traced.
    std::map<std::uint64_t, std::uint32_t> digests;

    /// Takes `0 param NAME VALUE` or `TICK traced DIGEST`. Throws Error.
    void read_line(std::string_view text, const Location& where);

    /// The first tick in which a kit's `trace` differs from live play. Ticks that only one of the
    /// two has do not count. Throws Error.
    [[nodiscard]] std::optional<std::uint64_t> first_other_tick(InputFile trace) const;
};

/// Whether a line of a tape is one for `Session::read_line`.
bool is_session_line(std::string_view text);

/// The result is empty unless `recording` is a tape in a file or a replay. Throws Error.
Session read_session(const InputRef& recording);

}  // namespace ticktape
