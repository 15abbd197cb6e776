#include "cli/command.hpp"
#include "cli/json_reports.hpp"

namespace ticktape {
namespace {

ExitCode do_diff(const Invocation& invocation) {
    if (invocation.value("A") == "-" && invocation.value("B") == "-") {
        throw Error("both traces are stdin", "name a file for one of them");
    }
    InputFile a(invocation.value("A"));
    InputFile b(invocation.value("B"));
    const Difference difference = diff_traces(std::move(a), std::move(b));
    print(invocation.has("--json") ? to_json(difference) : describe(difference));
    return difference.equal() ? ExitCode::success : ExitCode::differs;
}

}  // namespace

Command diff_command() {
    return {"diff",
            "Compare two CSV traces, from any program",
            "  ticktape diff before.csv after.csv\n"
            "  ./game --headless | ticktape diff golden.csv -",
            {
                {"A", Arity::required, "", "A trace; - is stdin"},
                {"B", Arity::required, "", "The other trace"},
                json_flag(),
            },
            do_diff};
}

}  // namespace ticktape
