// Logs of many bodies, in each format that can hold entities.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

namespace ticktape::testing {

struct LoggedBody {
    std::int32_t id = 0;
    double x = 0;
    double y = 0;
    bool is_there = true;
};

enum class LogForm : std::uint8_t { csv, line_a_tick, line_a_body, pairs };

struct BodyLog {
    LogForm form = LogForm::csv;
    std::int32_t ticks = 60;
    std::int32_t bodies = 20;
    bool is_reversed = false;  ///< Whether each tick lists its bodies from last to first.
    std::function<void(std::int32_t tick, LoggedBody& body)> change{};

    /// Each body is on a parabola of its own.
    static LoggedBody body_at(std::int32_t tick, std::int32_t id);

    [[nodiscard]] std::string text() const;
};

}  // namespace ticktape::testing
