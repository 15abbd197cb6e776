// The one table of what flags and replays can say.

#include <algorithm>
#include <cassert>
#include <cmath>

#include <fmt/format.h>

#include <ticktape/wireworld/engine.hpp>

#include "base/parse.hpp"
#include "base/text.hpp"
#include "input/terms.hpp"
#include "run/scenario/scenario.hpp"
#include "wireworld/formats/palette.hpp"

namespace ticktape {
namespace {

using Text = std::string_view;

SourcedText mention(Text text, const Origin& origin) {
    return {std::string(text), origin.where};
}

InputRef file_named(Text name, const Origin& origin) {
    const std::filesystem::path path = origin.folder / name;
    return {path, origin.where, [path, origin] {
                // A replay's line is worth naming. A flag is not: the user has just typed it.
                if (origin.where.line != 0 && !std::filesystem::exists(path)) {
                    throw Error(origin.where, fmt::format("there is no file '{}'", path.string()),
                                "paths are relative to the replay");
                }
                return InputFile(path);
            }};
}

/// `origin` is the line on which `text` starts.
InputRef quoted_text(Text text, const Origin& origin) {
    const Location before{origin.where.source, origin.where.line - 1};
    return {{}, origin.where, [text = std::string(text), before] {
                return InputFile(before, text_source(text));
            }};
}

void set_palette(Scenario& scenario, Text text, const Origin& /*origin*/) {
    scenario.palette = palette_named(text).name;
}

void set_offset(Scenario& scenario, Text text, const Origin& /*origin*/) {
    const auto seconds = read_finite<double>(text, "the offset");
    if (std::abs(seconds) > 1e9) {
        throw Error("the offset is " + quote(text), "write seconds, such as 0.25");
    }
    scenario.second_offset = std::llround(seconds * 1e6);
}

void set_engine(Scenario& scenario, Text text, const Origin& /*origin*/) {
    scenario.engine.name = text;
    make_engine(scenario.engine);  // Refuses an unknown name, also for a model without a grid.
}

constexpr auto all_options = std::to_array<ScenarioOption>({
    {"model", "model", "NAME", "The model; `ticktape models` lists them",
     [](Scenario& s, Text text, const Origin& origin) { s.model = mention(text, origin); }},
    {"preset", "preset", "NAME", "A named set of parameters",
     [](Scenario& s, Text text, const Origin& origin) { s.preset = mention(text, origin); }},
    {"set", "params", "KEY=VALUE", "Set one parameter",
     [](Scenario& s, Text text, const Origin& origin) {
         s.assignments.push_back(mention(text, origin));
     }},
    {"exec", "", "COMMAND",
     "An outside program in place of the model; it reads input and prints a trace",
     [](Scenario& s, Text text, const Origin&) { s.exec = text; }},
    {"timeout", "", "SECONDS", "How long that may take for one run (default 60)",
     [](Scenario& s, Text text, const Origin&) { s.timeout = read_seconds(text); }},
    {"rate", "rate", "HZ", "Ticks per second (default: the recording's, or 60)",
     [](Scenario& s, Text text, const Origin&) { s.rate = read_rate(text); }},
    {"ticks", "ticks", "N", "Ticks to run (default: the recording's length)",
     [](Scenario& s, Text text, const Origin&) { s.ticks = read_count(text, "the tick count"); }},
    {"every", "trace.every", "N", "Write a row every N ticks, and one for the last tick",
     [](Scenario& s, Text text, const Origin&) {
         s.trace.every = read_count(text, "the interval", 1);
     }},
    {"from", "trace.from", "N", "The tick of the first row (default 0)",
     [](Scenario& s, Text text, const Origin&) {
         s.trace.from = read_count(text, "the first tick");
     }},
    {"columns", "trace.columns", "LIST", "Column names or globs, separated by commas",
     [](Scenario& s, Text text, const Origin& origin) { s.trace.columns = mention(text, origin); }},
    {"", "input", "FILE", "",
     [](Scenario& s, Text text, const Origin& origin) { s.recording = file_named(text, origin); }},
    {"", "tape", "TEXT", "",
     [](Scenario& s, Text text, const Origin& origin) { s.recording = quoted_text(text, origin); }},
    {"pointer", "pointer", "X,Y", "Where the pointer starts, for a .rae file or a movie",
     [](Scenario& s, Text text, const Origin&) { s.pointer = read_point(text); }},
    {"first-frame", "first_frame", "N", "The recording's number for tick 1",
     [](Scenario& s, Text text, const Origin&) { s.first_frame = read_count(text, "the frame"); }},
    {"merge", "merge", "FILE", "A second evemu file, such as the mouse's",
     [](Scenario& s, Text text, const Origin& origin) {
         s.second_recording = file_named(text, origin);
     }},
    {"offset", "offset", "SECONDS", "By how much that one's first event is later", set_offset},
    {"remap", "remap", "FROM=TO", "Rename a recorded key, as in up=w or arrows=wasd",
     [](Scenario& s, Text text, const Origin&) { s.remap.add(text); }},
    {"scene", "scene", "FILE", "Solids for bodies and cameras",
     [](Scenario& s, Text text, const Origin& origin) { s.scene = file_named(text, origin); }},
    {"grid", "grid", "FILE", "The pattern that a recording drives",
     [](Scenario& s, Text text, const Origin& origin) { s.grid = file_named(text, origin); }},
    {"", "pattern", "TEXT", "",
     [](Scenario& s, Text text, const Origin& origin) { s.grid = quoted_text(text, origin); }},
    {"dialect", "dialect", "NAME",
     "Of a text pattern: ticktape, rosetta, quinapalus, rezmason or quicky",
     [](Scenario& s, Text text, const Origin&) { s.dialect = text; }},
    {"palette", "palette", "NAME", "Of an image: golly, quinapalus, hexaflex or textbook",
     set_palette},
    {"probe", "probes", "NAME=X,Y", "Add column probe.NAME, the state of that cell",
     [](Scenario& s, Text text, const Origin& origin) { s.harness.set_probe(text, origin.where); }},
    {"port", "ports", "NAME.KEY=VALUE",
     "Feed a cell. Keys: at, bits, number, width, start, period, order",
     [](Scenario& s, Text text, const Origin& origin) { s.harness.set_port(text, origin.where); }},
    {"readout", "readouts", "NAME.KEY=VALUE",
     "Read probes as bits. Keys: probes, width, start, period, window, order",
     [](Scenario& s, Text text, const Origin& origin) {
         s.harness.set_readout(text, origin.where);
     }},
    {"clock", "clock", "N", "Ticks a bit, for ports and read-outs",
     [](Scenario& s, Text text, const Origin&) {
         s.harness.clock = read_count(text, "the clock", 1);
     }},
    {"until", "until", "PROBE|cycle", "Stop when that probe fires, or when the circuit repeats",
     [](Scenario& s, Text text, const Origin& origin) { s.until = mention(text, origin); }},
    {"expect", "expect", "'KEY=VALUE ...'", "One more expectation, as in 'column=body.pos.y max=2'",
     [](Scenario& s, Text text, const Origin& origin) {
         set_expectation(s.expectations, text, origin.where);
     }},
    {"", "tolerance", "GLOB=LIMIT", "",
     [](Scenario& s, Text text,
        const Origin&
            origin) { s.tolerances.push_back(read_column_tolerance(text, origin.where)); }},
    {"against-preset", "against.preset", "NAME", "Expect the same trace with this preset",
     [](Scenario& s, Text text, const Origin& origin) {
         s.against.preset = mention(text, origin);
     }},
    {"against-set", "against.params", "KEY=VALUE", "Or with this parameter changed",
     [](Scenario& s, Text text, const Origin& origin) {
         s.against.assignments.push_back(mention(text, origin));
     }},
    {"resume", "", "FILE", "Go on from this snapshot of the same run",
     [](Scenario& s, Text text, const Origin& origin) { s.resume = file_named(text, origin); }},
    {"engine", "", "NAME", "How to compute a grid: auto (default), plain, dense, sparse or leap",
     set_engine},
    {"threads", "", "N", "Threads for a grid (default: as many as help)",
     [](Scenario& s, Text text, const Origin&) { s.engine.threads = read_thread_count(text); }},
    {"memory", "", "SIZE", "Most memory for a grid and its engine (default 1G)",
     [](Scenario& s, Text text, const Origin&) { s.engine.memory = read_size(text, "the size"); }},
});

}  // namespace

std::span<const ScenarioOption> scenario_options() {
    return all_options;
}

Override make_override(std::string_view flag, std::string text) {
    const auto* const option =
        std::find_if(all_options.begin(), all_options.end(),
                     [&](const ScenarioOption& known) { return known.flag == flag; });
    assert(option != all_options.end());
    return {option, std::move(text)};
}

}  // namespace ticktape
