#include <algorithm>

#include <fmt/format.h>

#include <ticktape/wireworld/engine.hpp>

#include "base/aligned_text.hpp"
#include "base/io/output_file.hpp"
#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/json_reports.hpp"
#include "cli/progress_bar.hpp"

namespace ticktape {
namespace {

constexpr std::uint64_t default_ticks = 1000;

Scenario generated_scenario(const std::string& size, std::span<const Override> overrides) {
    const std::string lower = to_lower(size);
    const std::vector<std::string_view> sides = split(lower, 'x');
    const auto side = [](std::string_view text) {
        return static_cast<std::int64_t>(
            blame({"--size"}, [&] { return read_count(text, "a side", 1); }));
    };
    Scenario scenario;
    scenario.random_grid = Point{side(sides.front()), side(sides.size() > 2 ? size : sides.back())};
    scenario.file = {fmt::format("random {}x{}", scenario.random_grid->x, scenario.random_grid->y)};
    apply_overrides(scenario, overrides);
    return scenario;
}

Scenario scenario_of(const Invocation& invocation) {
    const std::string file = invocation.value("FILE");
    if (invocation.has("FILE") == invocation.has("--size")) {
        throw Error("bench needs one thing to time", "give either FILE or --size");
    }
    if (std::filesystem::is_other(file) || file == "-") {
        throw Error({file}, "each repeat reads the file again, which a pipe does not allow",
                    "save it first");
    }
    // Here --engine is a list.
    std::vector<Override> overrides = invocation.overrides;
    std::erase_if(overrides, [](const Override& given) { return given.option->flag == "engine"; });
    Scenario scenario = file.empty() ? generated_scenario(invocation.value("--size"), overrides)
                                     : load_scenario(file, overrides);
    if (!scenario.has_input() && !scenario.ticks) {
        scenario.ticks = default_ticks;
    }
    if (!invocation.has("--every")) {
        scenario.trace.from = INT64_MAX;
    }
    return scenario;
}

std::vector<std::string> engines_of(const Invocation& invocation) {
    std::vector<std::string> engines;
    const std::string list = invocation.value("--engine", "auto");
    for (const std::string_view name :
         equal_ignoring_case(list, "all") ? engine_names() : split(list, ',')) {
        blame({"--engine"}, [&] { make_engine({engines.emplace_back(name)}); });
    }
    return engines;
}

/// Such as "12.3 M".
std::string with_prefix(double value) {
    constexpr std::string_view prefixes = " kMGTPE";
    std::size_t power = 0;
    for (; value >= 999.5 && power + 1 < prefixes.size(); ++power) {
        value /= 1000;
    }
    return std::string(trim(fmt::format("{:.3g} {}", value, prefixes[power])));
}

std::string table_of(std::span<const Measurement> measurements) {
    const Measurement& first = measurements.front();
    AlignedText table;
    table.add({"engine", "threads", first.engine.empty() ? "ticks/s" : "generations/s", "spread",
               "cell updates/s", "peak memory", "hash"});
    for (const Measurement& m : measurements) {
        const std::string engine = m.method.empty() || m.method == m.engine
                                       ? m.engine
                                       : fmt::format("{} ({})", m.engine, m.method);
        const std::string no_updates = m.leapt_generations > 0 ? "none: leaps" : "-";
        table.add(
            {engine.empty() ? "-" : engine, std::to_string(m.threads),
             with_prefix(m.ticks_per_second()), fmt::format("{:.1f}%", m.spread_percent()),
             m.cell_updates ? with_prefix(static_cast<double>(*m.cell_updates) / m.median_seconds())
                            : no_updates,
             m.peak_bytes ? fmt::format("{} MiB", *m.peak_bytes >> 20) : "-", spelled(m.hash)});
    }
    return fmt::format("{}: {}, median of {}{}{}\n{}", printable(first.work),
                       count_of(first.ticks, "tick"), count_of(first.seconds.size(), "repeat"),
                       first.engine.empty() ? "" : ", on ", first.vector_target, table.text());
}

std::vector<BaselineEntry> read_baseline(const std::string& path) {
    InputFile file(path);
    return trim(file.peek(100)).starts_with('{') ? baseline_from_json(std::move(file))
                                                 : baseline_from_csv(std::move(file));
}

/// Returns whether every measurement is within the threshold.
bool hold_to_baseline(std::span<const Measurement> measurements,
                      std::span<const BaselineEntry> baseline, double threshold) {
    bool within = true;
    for (const Measurement& m : measurements) {
        const double percent = slowdown_percent(m, baseline);
        within = within && percent <= threshold;
        complain(fmt::format(
            "{} took {:.1f}% {} than the baseline{}",
            m.engine.empty() ? printable(m.work) : m.engine, std::abs(percent),
            percent > 0 ? "longer" : "less",
            percent > threshold ? fmt::format(", past the threshold of {}%", threshold) : ""));
    }
    return within;
}

ExitCode do_bench(const Invocation& invocation) {
    refuse_criteria(invocation);
    Scenario scenario = scenario_of(invocation);
    const auto repeats = static_cast<std::uint32_t>(std::min<std::uint64_t>(
        read_count(invocation.value("--repeats", "5"), "--repeats", 1), 10'000));
    std::string threshold_text = invocation.value("--threshold", "10");
    std::erase(threshold_text, '%');
    const auto threshold = read_finite<double>(threshold_text, "--threshold");
    const std::string baseline_path = invocation.value("--baseline");
    const auto baseline =
        invocation.has("--baseline") ? read_baseline(baseline_path) : std::vector<BaselineEntry>();
    const std::string saved_path = invocation.value("-o,--output");
    refuse_overwriting(saved_path, scenario, {invocation.value("FILE"), baseline_path});
    const std::unique_ptr<Sink> saved =
        saved_path.empty() || saved_path == "-" ? nullptr : open_output(saved_path);

    std::vector<Measurement> measurements;
    for (const std::string& engine : engines_of(invocation)) {
        scenario.engine.name = engine;
        ProgressBar bar(scenario.ticks);
        measurements.push_back(
            measure(scenario, invocation.models, repeats, bar.hooks(print_warning)));
    }

    if (saved) {
        saved->write(format_extension(saved_path) == ".json" ? to_json(measurements)
                                                             : to_csv(measurements));
        saved->finish();
    }
    const bool csv = invocation.has("--csv") || saved_path == "-";
    print(invocation.has("--json") ? to_json(measurements)
          : csv                    ? to_csv(measurements)
                                   : table_of(measurements));

    const auto differs = [&](const Measurement& m) { return m.hash != measurements.front().hash; };
    if (std::any_of(measurements.begin(), measurements.end(), differs)) {
        complain("the engines ended in different states");
        return ExitCode::differs;
    }
    const bool within = !invocation.has("--baseline") || blame({baseline_path}, [&] {
        return hold_to_baseline(measurements, baseline, threshold);
    });
    return within ? ExitCode::success : ExitCode::differs;
}

}  // namespace

Command bench_command() {
    return {"bench", "Measure throughput",
            "  ticktape bench primes.mc --ticks 1e5 --engine dense,sparse,leap\n"
            "  ticktape bench --size 4096 -o base.json\n"
            "  ticktape bench --size 4096 --baseline base.json --threshold 15",
            with_scenario_flags({
                {"FILE", Arity::optional, "", "A pattern, a replay or a recording"},
                {"--size", Arity::optional, "WxH", "Time a random grid of this size instead"},
                {"--repeats", Arity::optional, "N", "How often to run it (default 5)"},
                {"-o,--output", Arity::optional, "FILE", "Also save the results, as .csv or .json"},
                {"--baseline", Arity::optional, "FILE", "Saved results to compare with"},
                {"--threshold", Arity::optional, "PERCENT",
                 "How much slower is a failure (default 10)"},
                {"--csv", Arity::none, "", "Report as CSV"},
                json_flag(),
            }),
            do_bench};
}

}  // namespace ticktape
