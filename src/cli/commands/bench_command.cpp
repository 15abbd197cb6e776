#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/spell.hpp"
#include "base/text.hpp"
#include "cli/commands/command.hpp"
#include "cli/output/console.hpp"
#include "tools/bench/bench.hpp"

namespace ticktape {
namespace {

/// Such as "12.3 M".
std::string with_prefix(double value) {
    constexpr std::string_view prefixes = " kMGTPEZY";
    constexpr double rounds_to_1000 = 999.5;
    std::size_t power = 0;
    for (; value >= rounds_to_1000 && power + 1 < prefixes.size(); ++power) {
        value /= 1000;
    }
    return std::string(trim(fmt::format("{:.3g} {}", value, prefixes[power])));
}

std::string engine_cell(const Measurement& m) {
    if (m.engine.empty()) {
        return "-";
    }
    return m.method.empty() || m.method == m.engine ? m.engine
                                                    : fmt::format("{} ({})", m.engine, m.method);
}

std::string updates_cell(const Measurement& m) {
    if (m.cell_updates) {
        return with_prefix(static_cast<double>(*m.cell_updates) / m.median_seconds());
    }
    return m.leapt_generations > 0 ? "none: leaps" : "-";
}

std::string table_of(std::span<const Measurement> measurements) {
    const Measurement& first = measurements.front();
    AlignedText table;
    // Sets that were asked for get a column, and the processor's own is named once.
    const auto add = [&](std::vector<std::string> cells, const std::string& vectors) {
        if (first.is_held) {
            cells.insert(cells.begin() + 1, vectors);
        }
        table.add(std::move(cells));
    };
    add({"engine", "threads", first.engine.empty() ? "ticks/s" : "generations/s", "spread",
         "cell updates/s", "peak memory", "hash"},
        "vectors");
    for (const Measurement& m : measurements) {
        add({engine_cell(m), std::to_string(m.threads), with_prefix(m.ticks_per_second()),
             fmt::format("{:.1f}%", m.spread_percent()), updates_cell(m),
             m.peak_bytes ? fmt::format("{} MiB", *m.peak_bytes >> 20) : "-", spelled(m.hash)},
            m.vectors);
    }
    const bool names_vectors = !first.vectors.empty() && !first.is_held;
    return fmt::format("{}: {}, median of {}{}\n{}", printable(first.work),
                       count_of(first.ticks, "tick"), count_of(first.seconds.size(), "repeat"),
                       names_vectors ? ", on " + first.vectors : "", table.text());
}

std::string bench_report(const Invocation& invocation, std::span<const Measurement> measurements) {
    if (invocation.has("--json")) {
        return to_json(measurements);
    }
    const bool as_csv = invocation.has("--csv") || invocation.value("-o,--output") == "-";
    return as_csv ? to_csv(measurements) : table_of(measurements);
}

BenchRequest bench_request(const Invocation& invocation) {
    BenchRequest request;
    request.file = invocation.value("FILE");
    request.size = invocation.read("--size", read_grid_size);
    request.overrides = invocation.overrides();
    request.engines = invocation.read("--engine", read_engine_list).value_or(request.engines);
    request.vectors = invocation.read("--vectors", read_vector_list).value_or(request.vectors);
    request.repeats = invocation.read("--repeats", read_repeats).value_or(request.repeats);
    if (const std::string output = invocation.value("-o,--output"); output != "-") {
        request.output = output;
    }
    request.baseline = invocation.value("--baseline");
    request.threshold = invocation.read("--threshold", read_percent).value_or(request.threshold);
    return request;
}

ExitCode do_bench(const Invocation& invocation) {
    const BenchRequest request = bench_request(invocation);
    Bench bench(request);
    ProgressBar bar;
    const std::vector<Measurement> measurements =
        bench.run(invocation.models(), bar.hooks(invocation.warn()));
    bar.erase();
    print(bench_report(invocation, measurements));
    if (!engines_agree(measurements)) {
        complain("the engines ended in different states");
        return ExitCode::differs;
    }

    const std::vector<Slowdown> slowdowns = bench.compare(measurements);
    for (const auto& [name, percent, is_past] : slowdowns) {
        complain(fmt::format(
            "{} took {:.1f}% {} than the baseline{}", printable(name), std::abs(percent),
            percent > 0 ? "longer" : "less",
            is_past ? fmt::format(", past the threshold of {}%", request.threshold) : ""));
    }
    return success_if(std::ranges::none_of(slowdowns, &Slowdown::is_past_threshold));
}

}  // namespace

Command bench_command() {
    ArgumentList arguments({
        {"FILE", Arity::optional, "", "A pattern, a replay or a recording"},
        {"--size", Arity::optional, "WxH", "Time a random grid of this size instead"},
        {"--engine", Arity::optional, "LIST", "The engines to time, or all (default auto)",
         ValueType::engine_name},
        {"--vectors", Arity::optional, "LIST",
         "Instruction sets to time it with, such as avx2, or all"},
        {"--repeats", Arity::optional, "N", "How often to run it (default 5)"},
        output_flag("-o,--output", "Also save the results, as .csv or .json"),
        input_flag("--baseline", "Saved results to compare with"),
        {"--threshold", Arity::optional, "PERCENT", "How much slower is a failure (default 10)"},
        {"--csv", Arity::none, "", "Report as CSV"},
        json_flag(),
    });
    arguments
        .with({OptionGroup::criteria, OptionGroup::measures, OptionGroup::rotations}, Use::refused)
        .with({OptionGroup::program, OptionGroup::table, OptionGroup::derived}, Use::ignored)
        .with_other_groups();
    return {"bench",
            "Measure throughput",
            "  ticktape bench primes.mc --ticks 1e6 --engine dense,leap,stream\n"
            "  ticktape bench --size 1024 --engine dense --vectors all\n"
            "  ticktape bench --size 4096 -o base.json\n"
            "  ticktape bench --size 4096 --baseline base.json --threshold 15",
            arguments.done(),
            do_bench,
            true};
}

}  // namespace ticktape
