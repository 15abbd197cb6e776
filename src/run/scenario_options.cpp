// The one table of what flags and replays can say.

#include <fmt/format.h>

#include <algorithm>
#include <ticktape/wireworld/engine.hpp>

#include "base/parse.hpp"
#include "base/text.hpp"
#include "input/terms.hpp"
#include "run/scenario.hpp"

namespace ticktape {
namespace {

using Text = std::string_view;

Mention mention(Text text, const Origin& origin) {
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

void add_probe(Scenario& scenario, Text text, const Origin& origin) {
    const auto [name, position] = read_pair(text, '=', "NAME=X,Y");
    if (name.find_first_of(",*?") != Text::npos) {
        throw Error(fmt::format("no column list could select the probe {}", quote(name)),
                    "leave commas, stars and question marks out of its name");
    }
    const Probe probe{std::string(name), read_point(position), origin.where};
    Probe* const earlier = find_named(scenario.probes, name);
    if (earlier != nullptr && earlier->where.source == origin.where.source) {
        throw Error("there are two probes named " + quote(name), "rename one");
    }
    (earlier != nullptr ? *earlier : scenario.probes.emplace_back()) = probe;
}

void set_engine(Scenario& scenario, Text text, const Origin& /*origin*/) {
    scenario.engine.name = text;
    make_engine(scenario.engine);  // Refuses an unknown name, also for a model without a grid.
}

void set_threads(Scenario& scenario, Text text, const Origin& /*origin*/) {
    constexpr std::uint64_t most = 1024;
    scenario.engine.threads =
        static_cast<std::uint32_t>(std::min(read_count(text, "the thread count", 1), most));
}

constexpr auto options = std::to_array<ScenarioOption>({
    {"model", "model", "NAME", "The model; `ticktape models` lists them",
     [](Scenario& s, Text text, const Origin& origin) { s.model = mention(text, origin); }},
    {"preset", "preset", "NAME", "A named set of parameters",
     [](Scenario& s, Text text, const Origin& origin) { s.preset = mention(text, origin); }},
    {"set", "params", "KEY=VALUE", "Set one parameter",
     [](Scenario& s, Text text, const Origin& origin) {
         s.assignments.push_back(mention(text, origin));
     }},
    {"rate", "rate", "HZ", "Ticks per second (default: the recording's, or 60)",
     [](Scenario& s, Text text, const Origin&) { s.rate = read_rate(text); }},
    {"ticks", "ticks", "N", "Ticks to run (default: the recording's length)",
     [](Scenario& s, Text text, const Origin&) { s.ticks = read_count(text, "the tick count"); }},
    {"every", "trace.every", "N", "Write a row every N ticks, and one for the last tick",
     [](Scenario& s, Text text, const Origin&) { s.every = read_count(text, "the interval", 1); }},
    {"from", "trace.from", "N", "The tick of the first row (default 0)",
     [](Scenario& s, Text text, const Origin&) { s.from = read_count(text, "the first tick"); }},
    {"columns", "trace.columns", "LIST", "Column names or globs, separated by commas",
     [](Scenario& s, Text text, const Origin& origin) { s.columns = mention(text, origin); }},
    {"", "input", "FILE", "",
     [](Scenario& s, Text text, const Origin& origin) { s.recording = file_named(text, origin); }},
    {"", "tape", "TEXT", "",
     [](Scenario& s, Text text, const Origin& origin) { s.recording = quoted_text(text, origin); }},
    {"pointer", "pointer", "X,Y", "Where the pointer starts, for a .rae file (default 0,0)",
     [](Scenario& s, Text text, const Origin&) { s.pointer = read_point(text); }},
    {"first-frame", "first_frame", "N", "The recording's number for tick 1",
     [](Scenario& s, Text text, const Origin&) { s.first_frame = read_count(text, "the frame"); }},
    {"scene", "scene", "FILE", "Solids for bodies and cameras",
     [](Scenario& s, Text text, const Origin& origin) { s.scene = file_named(text, origin); }},
    {"grid", "grid", "FILE", "The pattern that a recording drives",
     [](Scenario& s, Text text, const Origin& origin) { s.grid = file_named(text, origin); }},
    {"dialect", "dialect", "NAME",
     "Of a text pattern: ticktape, rosetta, quinapalus, rezmason or quicky",
     [](Scenario& s, Text text, const Origin&) { s.dialect = text; }},
    {"probe", "probes", "NAME=X,Y", "Add column probe.NAME, the state of that cell", add_probe},
    {"engine", "", "NAME", "How to compute a grid: auto (default), plain, dense, sparse or leap",
     set_engine},
    {"threads", "", "N", "Threads for a grid (default: as many as help)", set_threads},
    {"memory", "", "SIZE", "Most memory for a grid and its engine (default 1G)",
     [](Scenario& s, Text text, const Origin&) { s.engine.memory = read_size(text, "the size"); }},
});

}  // namespace

std::span<const ScenarioOption> scenario_options() {
    return options;
}

}  // namespace ticktape
