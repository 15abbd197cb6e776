#include "support/bodies.hpp"

#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace ticktape::testing {
namespace {

std::string body_text(LogForm form, std::int32_t tick, const LoggedBody& body) {
    const auto [id, x, y, is_there] = body;
    switch (form) {
        case LogForm::csv: return fmt::format("{},{},{},{}\n", tick, id, x, y);
        case LogForm::pairs:
            return fmt::format("tick={} entity={} b.x={} b.y={}\n", tick, id, x, y);
        case LogForm::line_a_tick: return fmt::format(R"({{"x":{},"id":{},"y":{}}})", x, id, y);
        case LogForm::line_a_body:
            return fmt::format(R"({{"b":{{"x":{},"y":{}}},"entity":{},"tick":{}}})"
                               "\n",
                               x, y, id, tick);
    }
    return "";
}

}  // namespace

LoggedBody BodyLog::body_at(std::int32_t tick, std::int32_t id) {
    return {id, id + tick * 0.25 + 0.125, id * 2 + tick * tick / 64.0 + 0.5};
}

std::string BodyLog::text() const {
    std::string log = form == LogForm::csv ? "tick,entity,b.x,b.y\n" : "";
    for (std::int32_t tick = 0; tick < ticks; ++tick) {
        std::vector<std::string> rows;
        for (std::int32_t place = 0; place < bodies; ++place) {
            LoggedBody body = body_at(tick, is_reversed ? bodies - 1 - place : place);
            if (change) {
                change(tick, body);
            }
            if (body.is_there) {
                rows.push_back(body_text(form, tick, body));
            }
        }
        log += form == LogForm::line_a_tick
                   ? fmt::format("{{\"tick\":{},\"b\":[{}]}}\n", tick, fmt::join(rows, ","))
                   : fmt::format("{}", fmt::join(rows, ""));
    }
    return log;
}

}  // namespace ticktape::testing
