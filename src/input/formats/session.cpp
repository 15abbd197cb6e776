#include "input/formats/session.hpp"

#include <limits>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "input/recording.hpp"
#include "input/terms.hpp"

namespace ticktape {
namespace {

// The digest is FNV-1a of 32 bits, because a kit needs only two lines for that in any language.
constexpr std::uint32_t empty_digest = 2166136261;

std::uint32_t extended(std::uint32_t digest, std::string_view bytes) {
    constexpr std::uint32_t prime = 16777619;
    for (const char byte : bytes) {
        digest = (digest ^ static_cast<std::uint8_t>(byte)) * prime;
    }
    return digest;
}

/// A kit starts each row with its tick.
std::optional<std::uint64_t> tick_of_row(std::string_view row) {
    constexpr std::string_view start = "{\"tick\":";
    if (!row.starts_with(start)) {
        return std::nullopt;
    }
    row.remove_prefix(start.size());
    return parse_integer(row.substr(0, row.find_first_of(",}")));
}

}  // namespace

bool is_session_line(std::string_view text) {
    text = text.substr(0, text.find('#'));
    take_word(text);
    const std::string_view verb = take_word(text);
    return equal_ignoring_case(verb, "param") || equal_ignoring_case(verb, "traced");
}

void Session::read_line(std::string_view text, const Location& where) {
    text = text.substr(0, text.find('#'));
    const std::string_view tick = take_word(text);
    const std::string_view verb = take_word(text);
    const std::string_view first = take_word(text);
    if (equal_ignoring_case(verb, "param")) {
        if (tick != "0" || first.empty() || name_of_word(first).find('=') != std::string::npos) {
            throw Error(where, "this is not how a tape gives a parameter",
                        "write '0 param NAME VALUE'");
        }
        // No parameter can be set to nothing, so an empty value was the game's own default.
        if (!trim(text).empty()) {
            parameters.push_back({name_of_word(first) + '=' + name_of_word(trim(text)), where});
        }
    } else {
        const std::optional<std::uint64_t> digest = parse_word(fmt::format("0x{}", first));
        if (!digest || *digest > std::numeric_limits<std::uint32_t>::max() || !trim(text).empty()) {
            throw Error(where, "this digest of live play is damaged", "remove the line");
        }
        digests[blame(where, [&] { return read_count(tick, "the tick"); })] =
            static_cast<std::uint32_t>(*digest);
    }
    if (parameters.size() + digests.size() > limits::changes_in_memory) {
        throw Error(where,
                    fmt::format("the tape is past the limit of {} parameters and digests",
                                limits::changes_in_memory),
                    "remove the later lines with 'traced'");
    }
}

std::optional<std::uint64_t> Session::first_other_tick(InputFile trace) const {
    std::optional<std::string_view> row = trace.next_line();
    while (const std::optional<std::uint64_t> tick = tick_of_row(row.value_or(""))) {
        std::uint32_t digest = empty_digest;
        for (; row && tick_of_row(*row) == tick; row = trace.next_line()) {
            digest = extended(extended(digest, *row), "\n");
        }
        if (const auto live = digests.find(*tick);
            live != digests.end() && live->second != digest) {
            return tick;
        }
    }
    // Output that is not a kit's cannot be what live play traced.
    return row && !digests.empty() ? std::optional(digests.begin()->first) : std::nullopt;
}

Session read_session(const InputRef& recording) {
    Session session;
    if (!recording || recording.is_pipe()) {
        return session;
    }
    InputFile file = recording.open();
    if (find_recording_format(file) == &tape_format) {
        while (const std::optional<std::string_view> line = file.next_line()) {
            if (is_session_line(*line)) {
                session.read_line(*line, file.location());
            }
        }
    }
    return session;
}

}  // namespace ticktape
