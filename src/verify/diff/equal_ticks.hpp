// Passing over ticks whose lines are equal in bytes in both traces, without parsing them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "verify/diff/pairing.hpp"

namespace ticktape {

struct SkippedTicks {
    std::uint64_t ticks = 0;
    std::uint64_t lines = 0;
    Moment last;
};

class EqualTickSkipper {
public:
    /// All three must outlive the skipper.
    EqualTickSkipper(Both<TickReader>& traces, const Pairing& pairing, const DiffOptions& options);

    /// Call it after each tick, with its size in memory and whether its cells were equal in bytes.
    void see(std::size_t bytes, bool is_equal);

    /// After a few that were, it tries to go on. It stops short enough to leave some context.
    std::optional<SkippedTicks> skip();

private:
    [[nodiscard]] bool have_one_layout() const;
    [[nodiscard]] bool is_past_span(const Moment& moment) const;
    SkippedTicks skip_plain_rows(std::int64_t tick);
    SkippedTicks skip_keyed_lines(Moment moment);
    bool take_equal_line(std::string& line);
    void take(std::size_t bytes, std::uint64_t lines);

    Both<TickReader>& traces_;
    const Pairing& pairing_;
    const DiffOptions& options_;
    bool is_allowed_;
    std::uint64_t streak_ = 0;  ///< Ticks in a row that were equal in bytes.
    std::uint64_t bytes_ = 0;   ///< Of all ticks so far.
};

}  // namespace ticktape
