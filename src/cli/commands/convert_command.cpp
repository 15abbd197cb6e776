#include <optional>

#include "cli/commands/command.hpp"
#include "tools/convert/convert.hpp"

namespace ticktape {
namespace {

ExitCode do_convert(const Invocation& invocation) {
    ConvertRequest request{invocation.value("IN"), invocation.overrides(), invocation.value("OUT"),
                           std::nullopt};
    if (invocation.has("--to")) {
        request.extension = invocation.value("--to");
    }
    convert(request, invocation.warn());
    return ExitCode::success;
}

}  // namespace

Command convert_command() {
    ArgumentList arguments({
        {"IN", Arity::required, "", "A recording, a pattern, a replay or a trace; - is stdin"},
        {"OUT", Arity::required, "",
         "A .csv, .tape or .rae; or a .rle, .mc, .txt or .png; - is stdout"},
        {"--to", Arity::optional, "EXTENSION", "The format, if not OUT's own"},
    });
    arguments.with({OptionGroup::recording, OptionGroup::length, OptionGroup::pattern,
                    OptionGroup::table, OptionGroup::doubts});
    return {"convert",
            "Write a recording, a pattern or a trace in another format",
            "  ticktape convert run.ltm run.tape --remap arrows=wasd\n"
            "  ticktape convert keys.evemu input.csv --merge mouse.evemu --offset 0.4\n"
            "  ticktape convert client.log client.csv --key frame --repeats last\n"
            "  ticktape convert primes.gif primes.mc --palette quinapalus",
            arguments.done(),
            do_convert,
            false,
            false};
}

}  // namespace ticktape
