#include "cli/diff_flags.hpp"

#include "base/parse.hpp"

namespace ticktape {

std::vector<Argument> with_tolerance_flags(std::vector<Argument> arguments) {
    arguments.insert(
        arguments.end(),
        {
            {"--abs", Arity::optional, "X", "Accept numbers that are up to X apart"},
            {"--rel", Arity::optional, "X",
             "Accept numbers that are up to X times the larger apart"},
            {"--ulp", Arity::optional, "N", "Accept reals that are up to N steps apart"},
            {"--tolerance", Arity::any, "GLOB=LIMIT",
             "For some columns, in place of those: 1e-4, 2ulp or 1e-6rel"},
            {"--ignore", Arity::any, "LIST", "Leave out these columns"},
            {"--float32", Arity::none, "", "Round every real to binary32 first"},
            {"--float64", Arity::none, "", "Take every real as binary64"},
        });
    return arguments;
}

DiffOptions tolerance_options(const Invocation& invocation) {
    if (invocation.has("--float32") && invocation.has("--float64")) {
        throw Error("--float32 and --float64 contradict each other", "pass one");
    }
    DiffOptions options;
    options.precision = invocation.has("--float32")   ? Precision::binary32
                        : invocation.has("--float64") ? Precision::binary64
                                                      : Precision::inferred;
    const auto read_ulps = [](std::string_view text) {
        return read_count(text, "the number of ULPs");
    };
    options.tolerance = {invocation.read("--abs", read_margin).value_or(0),
                         invocation.read("--rel", read_margin).value_or(0),
                         invocation.read("--ulp", read_ulps).value_or(0)};
    const Location flag{"--tolerance"};
    for (const std::string& text : invocation.values(flag.source)) {
        options.column_tolerances.push_back(
            blame(flag, [&] { return read_column_tolerance(text, flag); }));
    }
    options.ignored = invocation.list("--ignore");
    return options;
}

}  // namespace ticktape
