#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "base/random.hpp"
#include "support/catch.hpp"
#include "support/text_input.hpp"
#include "view/frames/frame_reader.hpp"

namespace ticktape::testing {
namespace {

Frames frames_within(std::string_view trace, const FrameOptions& options) {
    const PlayedTrace played{"a", PlayedFile{text_file(trace)}};
    return read_frames({&played, 1}, {}, options);
}

bool has_tick(const Frames& frames, double tick) {
    return std::ranges::count(frames.frames, tick, &Frame::key) == 1;
}

TEST_CASE("Thinned frames keep a spike of any kind, at any tick, and the ticks around a mark") {
    constexpr std::size_t room = 200'000;
    for (const std::int32_t odd_tick : {3, 7777, 19'997}) {
        for (std::size_t odd_column = 0; odd_column < 4; ++odd_column) {
            Random random(7);
            std::string trace = "tick,far,noise,number,word\n";
            for (std::int32_t tick = 0; tick < 20'000; ++tick) {
                std::vector<std::string> cells = {std::to_string(tick * 100),
                                                  std::to_string(random.real(0, 1)), "1", "idle"};
                if (tick == odd_tick) {
                    // The first is a millionth of its column's range.
                    cells[odd_column] = std::array<std::string, 4>{std::to_string(tick * 100 + 2),
                                                                   "9", "nan", "hit"}[odd_column];
                }
                trace +=
                    fmt::format("{},{},{},{},{}\n", tick, cells[0], cells[1], cells[2], cells[3]);
            }
            const Frames frames =
                frames_within(trace, {.most_bytes = room, .marks = {{12'345, ""}}});
            CAPTURE(odd_tick, odd_column);
            CHECK(bytes_of(frames) <= room);
            for (const std::int32_t tick : {0, odd_tick, 12'325, 12'345, 12'365, 19'999}) {
                CHECK(has_tick(frames, tick));
            }
        }
    }
}

TEST_CASE("Frames keep the entity of a mark, however many there are") {
    std::string trace = "tick,entity,x\n";
    for (std::int32_t row = 0; row < 200; ++row) {
        trace += fmt::format("{},{},0\n", row / 100, row % 100);
    }
    const Frames frames = frames_within(
        trace, {.most_bytes = 1'000'000, .most_entities = 3, .marks = {{1, "", "77"}}});
    CHECK(frames.frames.back().rows.size() == 4);
    CHECK(frames.frames.back().rows.back().entity == "77");
    CHECK(frames.notes.size() == 1);
}

}  // namespace
}  // namespace ticktape::testing
