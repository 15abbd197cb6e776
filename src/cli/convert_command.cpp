#include "base/io/output_file.hpp"
#include "cli/command.hpp"
#include "run/scenario/scenario_input.hpp"

namespace ticktape {
namespace {

ExitCode do_convert(const Invocation& invocation) {
    const std::filesystem::path in = invocation.value("IN");
    const std::filesystem::path out = invocation.value("OUT");
    if (out == "-" && !invocation.has("--to")) {
        throw Error("stdout has no extension to name a format", "pass --to, such as --to tape");
    }
    const std::filesystem::path format_name =
        invocation.has("--to") ? "out." + invocation.value("--to") : out.string();
    const Location output{out == "-" ? "stdout" : out.string()};
    const Scenario scenario = load_scenario(in, invocation.overrides);
    refuse_overwriting(out, scenario, {in});

    // A replay may hold both kinds, and then the output's format chooses.
    const RecordingFormat* const recording_format = writable_recording_format(format_name);
    if (recording_format != nullptr ? !scenario.recording : !scenario.grid) {
        throw Error(
            output,
            recording_format != nullptr
                ? "this is a format for recordings, and the input holds none"
                : "the extension names no recording format that can be written",
            "write a recording as .csv, .tape or .rae, and a pattern as .rle, .mc, .txt or .png");
    }
    const std::unique_ptr<Sink> sink = open_output(out);
    if (recording_format != nullptr) {
        write_recording(scenario, {recording_format->start_writer}, *sink, output, print_warning);
    } else {
        invocation.refuse(
            {"--ticks", "--rate", "--pointer", "--first-frame", "--merge", "--offset", "--remap"},
            "that is for recordings, and only `run --save` advances a pattern");
        const PatternFormat& format =
            *blame(output, [&] { return &pattern_format_for(format_name); });
        const PatternOptions options = scenario.pattern_options(print_warning);
        write_pattern(read_pattern(scenario.grid.open(), options), format, options, output, *sink);
    }
    sink->finish();
    return ExitCode::success;
}

}  // namespace

Command convert_command() {
    constexpr auto flags =
        std::to_array<std::string_view>({"rate", "ticks", "pointer", "first-frame", "merge",
                                         "offset", "remap", "dialect", "palette", "memory"});
    return {"convert", "Write a recording or a pattern in another format",
            "  ticktape convert run.ltm run.tape --remap arrows=wasd\n"
            "  ticktape convert keys.evemu input.csv --merge mouse.evemu --offset 0.4\n"
            "  ticktape convert primes.gif primes.mc --palette quinapalus",
            with_scenario_flags(
                {
                    {"IN", Arity::required, "", "A recording, a pattern or a replay; - is stdin"},
                    {"OUT", Arity::required, "",
                     "A .csv, .tape or .rae; or a .rle, .mc, .txt or .png; - is stdout"},
                    {"--to", Arity::optional, "EXTENSION", "The format, if not OUT's own"},
                },
                flags),
            do_convert};
}

}  // namespace ticktape
