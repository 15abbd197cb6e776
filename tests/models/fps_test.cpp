#include <bit>

#include <fmt/format.h>

#include "models/fps.hpp"
#include "sim/model/simulation.hpp"
#include "support/catch.hpp"
#include "support/traces.hpp"
#include "support/workspace.hpp"

namespace ticktape::testing {
namespace {

using models::fps::Fps;

Fps::Params preset(std::string_view name) {
    const auto presets = Fps::presets();
    return std::find_if(presets.begin(), presets.end(), [&](auto& p) { return p.name == name; })
        ->params;
}

TEST_CASE("fps matches the originals in every bit") {
    const Workspace here;
    for (const char* name :
         {"fps/crouch_stop.c", "fps/crouch_stop.zig", "fps/mash_144hz.c", "fps/mash_144hz.zig",
          "fps/pitch_clamps.c", "fps/pitch_clamps.zig", "fps/strafe_jump.c", "fps/strafe_jump.zig",
          "rae/mixed.c", "rae/raylib50.c", "rae/raylib55.c", "rae/strafe.c"}) {
        CAPTURE(name);
        const std::string trace =
            here.run(fmt::format("ticktape run \"$SOURCE/tests/reference/{}.replay.toml\"", name));
        CHECK(first_mismatch(parse_trace(trace),
                             load_trace(reference(fmt::format("{}.trace.csv.gz", name)))) == "");
    }
}

TEST_CASE("The two stop thresholds are one step apart") {
    const auto speed_after = [](std::string_view name, std::uint32_t speed_bits) {
        Fps::Params params = preset(name);
        params.friction = 1;
        Fps::State state;
        state.grounded = true;
        state.velocity.x() = std::bit_cast<float>(speed_bits);
        Fps(params, {}).step(state, {});
        return std::bit_cast<std::uint32_t>(state.velocity.x());
    };
    CHECK(speed_after("c", 0x3e4ccccb) == 0);
    CHECK(speed_after("c", 0x3e4ccccc) == 0x3e4ccccc);
    CHECK(speed_after("zig", 0x3e4ccccc) == 0);
    CHECK(speed_after("zig", 0x3e4ccccd) == 0x3e4ccccd);
}

TEST_CASE("A jump pressed in tick 1 is lost only in the C preset") {
    const Workspace here;
    here.write("a.tape", "1-2 hold space\n");
    const auto height = [&](std::string_view name) {
        return parse_trace(
                   here.run(fmt::format("ticktape run a.tape --model fps --preset {}", name)))
            .at(1, "body.pos.y");
    };
    CHECK(height("c") == 0);
    CHECK(height("zig") == 12 * (1.0F / 60));
}

TEST_CASE("Every constant of the original fps is a parameter that changes the trace") {
    const Workspace here;
    here.write(
        "a.tape",
        "1 hold space\n1-150 hold w d\n100-120 hold left_control\n130-150 move 3 900\n300 end\n");
    const std::string usual = here.run("ticktape run a.tape --model fps");
    const ModelType model = describe<Fps>();
    for (const Setting& setting : model.presets.front().params) {
        if (setting.name.starts_with("body.")) {
            continue;  // These shape the body that a scene collides with.
        }
        CAPTURE(setting.name);
        const auto* real = std::get_if<float>(&setting.value);
        const std::string value =
            real != nullptr ? fmt::format("{}", *real * 0.5F + 0.3F) : "false";
        CHECK((here.run(fmt::format("ticktape run a.tape --model fps --set {}={}", setting.name,
                                    value)) != usual));
    }
}

}  // namespace
}  // namespace ticktape::testing
