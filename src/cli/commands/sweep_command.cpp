#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/io/output_file.hpp"
#include "cli/commands/command.hpp"
#include "cli/output/json_reports.hpp"
#include "tools/sweep/sweep_reports.hpp"

namespace ticktape {
namespace {

using SweepReport = std::function<std::string(const Sweep& sweep)>;

SweepReport sweep_report_for(const std::string& path, const Invocation& invocation) {
    const std::string extension = format_extension(path);
    if (extension == ".svg") {
        return sweep_svg;
    }
    if (extension == ".json") {
        return [&invocation](const Sweep& sweep) { return to_json(sweep, invocation.doubts()); };
    }
    if (extension != ".csv") {
        throw Error({path}, "the extension names no format for a sweep", "use .csv, .json or .svg");
    }
    return sweep_csv;
}

ExitCode do_sweep(const Invocation& invocation) {
    if (invocation.has("--json")) {
        invocation.refuse({"--csv"}, "stdout has the JSON already");
    }
    const std::span<const std::string> outputs = invocation.values("-o,--output");
    for (const std::string& path : outputs) {
        sweep_report_for(path, invocation);
        open_output(path);
    }
    const Sweep sweep = run_sweep({.file = invocation.value("FILE"),
                                   .overrides = invocation.overrides(),
                                   .varied = invocation.values("--vary"),
                                   .spreads = invocation.values("--spread"),
                                   .outputs = outputs,
                                   .models = invocation.models(),
                                   .threads = invocation.jobs(),
                                   .warn = invocation.warn()});
    if (invocation.has("--json")) {
        print(to_json(sweep, invocation.doubts()));
    } else {
        const bool is_csv = invocation.has("--csv");
        print(is_csv ? sweep_csv(sweep) : sweep_table(sweep));
        for (const Spread& spread : sweep.spreads) {
            if (is_csv) {
                complain(spread.text);
            } else {
                print(spread.text + '\n');
            }
        }
    }
    for (const std::string& path : outputs) {
        write_file(path, blame({path}, [&] { return sweep_report_for(path, invocation)(sweep); }));
    }
    return success_if(sweep.holds());
}

}  // namespace

Command sweep_command() {
    ArgumentList arguments({
        {"FILE", Arity::optional, "", "A replay, a recording or a pattern"},
        varied_flag("Run it with each of these values, in every combination"),
        {"--spread", Arity::any, "MEASURE=LIMIT",
         "Fail if the measure varies by more than that: 5% or 0.1"},
        {"-o,--output", Arity::any, "FILE",
         "Also write the rows as .csv or .json, or charts as .svg", ValueType::output_file},
        {"--csv", Arity::none, "", "Report as CSV"},
        json_flag(),
        jobs_flag(),
    });
    arguments.with({OptionGroup::rows, OptionGroup::columns}, Use::ignored).with_other_groups();
    return {"sweep",
            "Measure a run for each combination of parameters and rates",
            "  ticktape sweep jump.replay.toml --vary jump_speed=8:14:2 --measure "
            "'apex=highest(body.pos.y)'\n"
            "  ticktape sweep jump.replay.toml --vary rate=30,60,144 --spread apex=5% -o apex.svg",
            arguments.done(),
            do_sweep,
            true};
}

}  // namespace ticktape
