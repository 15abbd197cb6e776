#include "cli/command.hpp"
#include "io/output_file.hpp"

namespace ticktape {
namespace {

ExitCode do_convert(const Invocation& invocation) {
    const std::filesystem::path in = invocation.value("IN");
    const std::filesystem::path out = invocation.value("OUT");
    if (out == "-" && !invocation.has("--to")) {
        throw Error("stdout has no extension to name a format", "pass --to, such as --to rle");
    }
    const std::filesystem::path format_name =
        invocation.has("--to") ? "out." + invocation.value("--to") : out.string();
    const Location output{out == "-" ? "stdout" : out.string()};
    const Scenario scenario = load_scenario(in, invocation.overrides);
    refuse_overwriting(out, scenario, {in});

    const PatternFormat& format = *blame(output, [&] { return &pattern_format_for(format_name); });
    if (!scenario.grid) {
        throw Error(scenario.file, "this holds no pattern", "convert a pattern to a pattern");
    }
    const PatternOptions options = scenario.pattern_options(print_warning);
    const Grid grid = read_pattern(scenario.grid.open(), options);
    const std::unique_ptr<Sink> sink = open_output(out);
    write_pattern(grid, format, options, output, *sink);
    sink->finish();
    return ExitCode::success;
}

}  // namespace

Command convert_command() {
    constexpr auto flags = std::to_array<std::string_view>({"dialect", "palette", "memory"});
    return {"convert", "Write a pattern in another format",
            "  ticktape convert primes.gif primes.mc --palette quinapalus\n"
            "  ticktape convert gate.mcl - --to txt",
            with_scenario_flags(
                {
                    {"IN", Arity::required, "", "A pattern; - is stdin"},
                    {"OUT", Arity::required, "", "A .rle, .mc, .txt or .png; - is stdout"},
                    {"--to", Arity::optional, "EXTENSION", "The format, if not OUT's own"},
                },
                flags),
            do_convert};
}

}  // namespace ticktape
