// The one table of what flags and replays can say. Help lists the flags in this order.
#include <cmath>
#include <span>

#include <ticktape/error.hpp>

#include "base/cell_text.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "input/terms.hpp"
#include "run/scenario/scenario.hpp"

namespace ticktape {
namespace {

using Draft = ScenarioDraft&;
using Given = const OptionValue&;
using Group = OptionGroup;
using Type = ValueType;

void set_offset(Draft draft, Given given) {
    constexpr double most_seconds = 1e9;
    constexpr double microseconds_per_second = 1e6;
    const auto seconds = read_finite<double>(given.text, "the offset");
    if (std::abs(seconds) > most_seconds) {
        throw Error("the offset is " + quote(given.text), "write seconds, such as 0.25");
    }
    draft.input.second_offset = std::llround(seconds * microseconds_per_second);
}

void set_rate(Draft draft, Given given) {
    draft.input.rate = read_rate(given.text);
    if (!given.sourced().from_flag()) {
        draft.input.replay_rate = draft.input.rate;
    }
}

void set_timing(Draft draft, Given given) {
    draft.input.timing = read_timing(given.text);
    if (!given.sourced().from_flag()) {
        draft.input.replay_resamples = draft.input.timing == Timing::resample;
    }
}

void set_engine(Draft draft, Given given) {
    require_engine(given.text);
    draft.plan.engine.name = given.text;
}

void set_recording(Draft draft, Given given) {
    draft.input.recording = given.input();
}

void set_pattern(Draft draft, Given given) {
    draft.circuit.pattern = given.input();
}

void add_quaternions(Draft draft, Given given) {
    for (const std::string_view pattern : split(given.text, ',')) {
        draft.criteria.rotations.quaternions.push_back({std::string(pattern), given.where});
    }
}

constexpr Prerequisite a_program{
    "--exec", [](Scenario& s) { return s.plan.subject.command || s.criteria.against.command; }};
constexpr Prerequisite a_recording{
    "a recording", [](Scenario& s) { return static_cast<bool>(s.input.recording); }};
constexpr Prerequisite some_jitter{"--jitter",
                                   [](Scenario& s) { return s.input.jitter.has_value(); }};
constexpr Prerequisite a_pattern{"a pattern",
                                 [](Scenario& s) { return static_cast<bool>(s.circuit.pattern); }};
constexpr Prerequisite serial_bits{"a port or a read-out that is fed or read over time",
                                   [](Scenario& s) { return s.circuit.harness.has_schedule(); }};

constexpr auto all_options = std::to_array<ScenarioOption>({
    {"model", "model", Group::model, Type::model_name, "NAME",
     "The model; `ticktape models` lists them",
     [](Draft d, Given g) { d.plan.subject.model = g.sourced(); }},
    {"preset", "preset", Group::model, Type::preset_name, "NAME", "A named set of parameters",
     [](Draft d, Given g) { d.plan.subject.preset = g.sourced(); }},
    {"set", "params", Group::model, Type::table, "KEY=VALUE", "Set one parameter",
     [](Draft d, Given g) { d.plan.subject.assignments.push_back(g.sourced()); }},

    {"exec", "", Group::program, Type::text, "COMMAND",
     "An outside program in place of the model; it reads input and gives a trace",
     [](Draft d, Given g) { d.plan.subject.command = g.text; }},
    {"timeout", "", Group::program, Type::text, "SECONDS",
     "How long that may take for one run (default 60)",
     [](Draft d, Given g) { d.plan.subject.timeout = read_seconds(g.text); }, &a_program},
    {"fail-on", "fail_on", Group::program, Type::regex, "REGEX",
     "A line of its log that matches fails the run",
     [](Draft d, Given g) { d.plan.subject.fail_on.emplace_back(g.text); }, &a_program},
    {"fresh", "", Group::program, Type::flag, "",
     "Start a new process for each run, even if the program could take several",
     [](Draft d, Given /*given*/) { d.plan.subject.is_fresh = true; }, &a_program},

    {"rate", "rate", Group::recording, Type::text, "HZ",
     "Ticks per second (default: the recording's, or 60)", set_rate},
    {"timing", "timing", Group::recording, Type::text, "fixed|recorded|resample",
     "A row is one tick, a tick of its own length, or a span of time (default: as recorded)",
     set_timing},
    {"jitter", "jitter", Group::recording, Type::text, "SHARE",
     "Resample onto uneven ticks, each within that share of 1 / rate",
     [](Draft d, Given g) { d.input.jitter = read_jitter(g.text); }},
    {"jitter-seed", "jitter_seed", Group::recording, Type::count, "N",
     "Chooses those ticks (default 1)",
     [](Draft d, Given g) { d.input.jitter_seed = read_count(g.text, "the seed"); }, &some_jitter},
    {"ticks", "ticks", Group::length, Type::count, "N",
     "Ticks to run (default: the recording's length)",
     [](Draft d, Given g) { d.plan.ticks = read_count(g.text, "the tick count"); }},

    {"every", "trace.every", Group::rows, Type::count, "N",
     "Write a row every N ticks, and one for the last tick",
     [](Draft d, Given g) { d.plan.rows.every = read_count(g.text, "the interval", 1); }},
    {"from", "trace.from", Group::rows, Type::count, "N", "The tick of the first row (default 0)",
     [](Draft d, Given g) { d.plan.rows.from = read_count(g.text, "the first tick"); }},
    {"columns", "trace.columns", Group::columns, Type::text, "LIST",
     "Column names or globs, separated by commas",
     [](Draft d, Given g) { d.plan.columns.list = g.sourced(); }},

    {"derive", "columns", Group::derived, Type::table, "NAME=EXPRESSION",
     "Add a column, as in 'speed=length(body.vel)'",
     [](Draft d, Given g) { define(d.definitions.columns, g.text, g.where); }},

    {"key", "key", Group::table, Type::text, "LIST",
     "The column of the tick or time (default tick); further ones name the entity",
     [](Draft d, Given g) { d.plan.table.key = read_key_list(g.text); }, &a_program},
    {"entity", "entity", Group::table, Type::text, "COLUMN",
     "The column that tells a tick's rows apart; of a model, a vector's id",
     [](Draft d, Given g) { d.plan.table.entity = g.text; }},
    {"phase", "phase", Group::table, Type::text, "COLUMN",
     "The column that divides a tick into steps, whose order counts",
     [](Draft d, Given g) { d.plan.table.phase = g.text; }, &a_program},
    {"repeats", "repeats", Group::table, Type::text, "last|in-order",
     "A tick that is logged again replaces the old one, or is another row",
     [](Draft d, Given g) { d.plan.table.repeats = read_repeat_rule(g.text); }, &a_program},
    {"by-row", "by_row", Group::table, Type::flag, "", "There is no key; number the rows from 1",
     [](Draft d, Given g) { d.plan.table.by_row = read_flag(g.text, "'by_row'"); }, &a_program},
    {"no-header", "no_header", Group::table, Type::flag, "",
     "There is no header; number the columns from 1",
     [](Draft d, Given g) { d.plan.table.has_header = !read_flag(g.text, "'no_header'"); },
     &a_program},

    {"", "input", Group::recording, Type::input_file, "", "", set_recording},
    {"", "tape", Group::recording, Type::quoted_text, "", "", set_recording},
    {"pointer", "pointer", Group::recording, Type::text, "X,Y",
     "Where the pointer starts, for a .rae file or a movie",
     [](Draft d, Given g) { d.input.pointer = read_point(g.text); }, &a_recording},
    {"first-frame", "first_frame", Group::recording, Type::count, "N",
     "The recording's number for tick 1",
     [](Draft d, Given g) { d.input.first_frame = read_count(g.text, "the frame"); }, &a_recording},
    {"take", "take", Group::recording, Type::count, "N",
     "Which recording of a .rae file that has several (default 1)",
     [](Draft d, Given g) { d.input.take = read_count(g.text, "the take", 1); }, &a_recording},
    {"merge", "merge", Group::recording, Type::input_file, "FILE",
     "A second evemu file, such as the mouse's",
     [](Draft d, Given g) { d.input.second_recording = g.input(); }, &a_recording},
    {"offset", "offset", Group::recording, Type::text, "SECONDS",
     "By how much that one's first event is later", set_offset, &a_recording},
    {"remap", "remap", Group::recording, Type::table, "FROM=TO",
     "Rename a recorded control, as in arrows=wasd or space=action.jump",
     [](Draft d, Given g) { d.input.remap.add(g.text); }, &a_recording},

    {"scene", "scene", Group::scene, Type::input_file, "FILE",
     "Solids: a scene file, or an .obj, .gltf or .glb",
     [](Draft d, Given g) { d.scene = SceneRef(g.input()); }},

    {"grid", "grid", Group::circuit, Type::input_file, "FILE",
     "The pattern that a recording drives", set_pattern},
    {"", "pattern", Group::circuit, Type::quoted_text, "", "", set_pattern},
    {"dialect", "dialect", Group::pattern, Type::text, "NAME",
     "Of a text pattern: ticktape, rosetta, quinapalus, rezmason or quicky",
     [](Draft d, Given g) { d.circuit.dialect = g.text; }, &a_pattern},
    {"alphabet", "alphabet", Group::pattern, Type::text, "HTC",
     "Or its characters for a head, a tail and a conductor; any other is empty",
     [](Draft d, Given g) { d.circuit.alphabet = g.text; }, &a_pattern},
    {"palette", "palette", Group::pattern, Type::palette_name, "NAME",
     "Of an image: golly, quinapalus, hexaflex or textbook",
     [](Draft d, Given g) { d.circuit.set_palette(g.text); }},
    {"probe", "probes", Group::circuit, Type::table, "NAME=X,Y",
     "Add column probe.NAME, the state of that cell",
     [](Draft d, Given g) { d.circuit.harness.set_probe(g.text, g.where); }},
    {"port", "ports", Group::circuit, Type::table, "NAME.KEY=VALUE",
     "Feed a cell. Keys: at, bits, number, width, start, period, order",
     [](Draft d, Given g) { d.circuit.harness.set_port(g.text, g.where); }, nullptr,
     replaced_port_key},
    {"readout", "readouts", Group::circuit, Type::table, "NAME.KEY=VALUE",
     "Read probes as bits. Keys: probes, width, start, period, window, order",
     [](Draft d, Given g) { d.circuit.harness.set_readout(g.text, g.where); }},
    {"clock", "clock", Group::circuit, Type::count, "N", "Ticks a bit, for ports and read-outs",
     [](Draft d, Given g) { d.circuit.harness.clock = read_count(g.text, "the clock", 1); },
     &serial_bits},
    {"until", "until", Group::circuit, Type::text, "PROBE|cycle",
     "Stop when that probe fires, or when the circuit repeats",
     [](Draft d, Given g) { d.circuit.until = g.sourced(); }},

    {"expect", "expect", Group::criteria, Type::table_list, "'KEY=VALUE ...'",
     "One more expectation, as in 'column=body.pos.y max=2'",
     [](Draft d, Given g) { set_expectation(d.criteria.expectations, g.text, g.where); }},
    {"always", "", Group::criteria, Type::rule, "EXPRESSION",
     "A rule for every tick, as in 'length(body.vel) < 25'", nullptr},
    {"measure", "measures", Group::measures, Type::table, "NAME=EXPRESSION",
     "Reduce the run to a number, as in 'apex=highest(body.pos.y)'",
     [](Draft d, Given g) { define(d.definitions.measures, g.text, g.where); }},
    {"", "tolerance", Group::criteria, Type::table, "GLOB=LIMIT", "",
     [](Draft d,
        Given g) { d.criteria.tolerances.push_back(read_column_tolerance(g.text, g.where)); }},
    {"against-exec", "", Group::criteria, Type::text, "COMMAND",
     "Expect the same trace from this other build of the program",
     [](Draft d, Given g) { d.criteria.against.command = g.text; }},
    {"against-preset", "against.preset", Group::criteria, Type::preset_name, "NAME",
     "Or with this preset", [](Draft d, Given g) { d.criteria.against.preset = g.sourced(); }},
    {"against-set", "against.params", Group::criteria, Type::table, "KEY=VALUE",
     "Or with this parameter changed",
     [](Draft d, Given g) { d.criteria.against.assignments.push_back(g.sourced()); }},
    {"wrap", "wrap", Group::rotations, Type::table, "GLOB=TURN",
     "Angles that are whole turns apart are the same: 360 or 2pi",
     [](Draft d, Given g) { d.criteria.rotations.wraps.push_back(read_wrap(g.text, g.where)); }},
    {"quaternion", "quaternion", Group::rotations, Type::list, "GLOB",
     "In these columns, q and -q are the same", add_quaternions},

    {"allow", "allow", Group::doubts, Type::list, "NAME",
     "Do not raise this doubt, because its cause is intended",
     [](Draft d, Given g) { add_doubts(d.allowed, g.text); }},

    {"resume", "", Group::resume, Type::input_file, "FILE",
     "Go on from this snapshot of the same run",
     [](Draft d, Given g) { d.resume.snapshot = g.input(); }},

    {"engine", "", Group::engine, Type::engine_name, "NAME",
     "How to compute a grid: auto (default), plain, dense, sparse, leap or stream", set_engine},
    {"threads", "", Group::engine, Type::count, "N",
     "Threads for a grid (default: as many as help)",
     [](Draft d, Given g) { d.plan.engine.threads = read_thread_count(g.text); }},
    {"memory", "", Group::pattern, Type::text, "SIZE",
     "Most memory for a grid and its engine (default 1G)",
     [](Draft d, Given g) { d.plan.engine.memory = read_size(g.text, "the size"); }},
});
}  // namespace

std::span<const ScenarioOption> scenario_options() {
    return all_options;
}

}  // namespace ticktape
