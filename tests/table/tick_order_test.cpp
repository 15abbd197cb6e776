#include <algorithm>
#include <map>
#include <numeric>

#include <fmt/format.h>

#include "base/random.hpp"
#include "support/catch.hpp"
#include "support/text_input.hpp"
#include "table/files/tick_reader.hpp"

namespace ticktape::testing {
namespace {

/// A row this long makes a few hundred ticks overflow the sorter's window.
constexpr std::size_t padding_bytes = 50'000;

/// The line that each tick is read from.
std::map<std::int64_t, std::uint64_t> lines_of(const std::vector<std::int64_t>& ticks,
                                               Repeats repeats) {
    std::string text = "tick,padding\n";
    for (const std::int64_t tick : ticks) {
        text += fmt::format("{},{}\n", tick, std::string(padding_bytes, 'x'));
    }
    TraceSource source(text_file(text));
    source.keep();
    std::map<std::int64_t, std::uint64_t> lines;
    read_in_any_order({&source, 1}, [&] {
        lines.clear();
        TickReader reader(source, {.repeats = repeats});
        for (TickRows tick; reader.read(tick);) {
            REQUIRE((lines.empty() || tick.moment().tick > lines.rbegin()->first));
            REQUIRE(tick.cell(0, 1).text.size() == padding_bytes);
            lines[*tick.moment().tick] = tick.line(0);
        }
    });
    return lines;
}

TEST_CASE("Ticks come out in order, however far they are out of place") {
    Random random(27);
    for (std::uint64_t round = 0; round < 8; ++round) {
        std::vector<std::int64_t> ticks(600);
        std::iota(ticks.begin(), ticks.end(), 0);
        const auto any_place = [&] {
            return static_cast<std::size_t>(random.next() % (ticks.size() - 1));
        };
        const bool has_repeats = round % 2 == 1;
        for (std::uint64_t count = 0; count <= round * round * 5; ++count) {
            const std::size_t place = any_place();
            if (has_repeats) {
                ticks[place] = ticks[any_place()];
            } else {
                std::swap(ticks[place], ticks[any_place()]);
            }
        }
        std::map<std::int64_t, std::uint64_t> wanted;
        for (std::size_t place = 0; place < ticks.size(); ++place) {
            wanted[ticks[place]] = place + 2;
        }
        CAPTURE(round);
        CHECK(lines_of(ticks, has_repeats ? Repeats::last : Repeats::refused) == wanted);
    }
}

}  // namespace
}  // namespace ticktape::testing
