#include "tools/bench/measure.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <utility>

#include <fmt/format.h>

#include "base/platform/resources.hpp"
#include "base/spell.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "run/loop/run.hpp"
#include "table/table_writer.hpp"
#include "wireworld/grid/kernels.hpp"
#include "wireworld/grid/vector_sets.hpp"

namespace ticktape {
namespace {

class NullSink final : public Sink {
    void write(std::string_view /*bytes*/) override {}
    void finish() override {}
};

std::string trace_text(const RunPlan& plan) {
    const std::string rows = plan.rows.last_only
                                 ? "last row"
                                 : fmt::format("every {} from {}", plan.rows.every, plan.rows.from);
    return fmt::format("{} of {}", rows,
                       plan.columns.list ? to_lower(plan.columns.list->text) : "default columns");
}

Measurement measure_once(const Scenario& scenario, const RunPlan& plan,
                         std::span<const ModelType> models, RunHooks hooks) {
    Measurement result;
    std::map<std::string_view, std::uint64_t> generations;
    std::uint64_t cell_updates = 0;
    hooks.on_stretch = [&](const Stretch& stretch) {
        generations[stretch.engine] += stretch.generations;
        cell_updates += stretch.cell_updates;
        result.leapt_generations += stretch.leap ? stretch.generations : 0;
        result.threads = std::max(result.threads, stretch.threads);
    };
    ModelSubject model(scenario, plan, models, std::move(hooks));
    Run run(model, plan);
    const std::uint64_t first_tick = run.tick();
    NullSink sink;
    const Stopwatch stopwatch;
    write_table(run, csv_format, sink);
    constexpr double shortest_seconds = 1e-9;  // Rates are divided by it.
    result.seconds = {std::max(stopwatch.seconds(), shortest_seconds)};

    result.work = std::filesystem::path(scenario.file.source).filename().string();
    result.trace = trace_text(plan);
    result.ticks = run.tick() - first_tick;
    result.hash = model.hash();
    if (model.grid() != nullptr) {
        result.engine = to_lower(plan.engine.name);
        result.vectors = vector_set_in_use();
        result.vector_target = vector_target();
    }
    if (!generations.empty()) {
        result.method =
            std::max_element(generations.begin(), generations.end(),
                             [](const auto& a, const auto& b) { return a.second < b.second; })
                ->first;
        result.cell_updates =
            result.leapt_generations == 0 ? std::optional(cell_updates) : std::nullopt;
    }
    return result;
}

}  // namespace

double Measurement::median_seconds() const {
    return (seconds[(seconds.size() - 1) / 2] + seconds[seconds.size() / 2]) / 2;
}

Measurement measure(const Scenario& scenario, const RunPlan& plan,
                    std::span<const ModelType> models, std::uint32_t repeats,
                    const RunHooks& hooks) {
    reset_peak_memory();
    std::vector<Measurement> runs;
    RunHooks quiet = hooks;
    quiet.warn = ignore_warning;
    while (runs.size() < repeats) {
        runs.push_back(measure_once(scenario, plan, models, runs.empty() ? hooks : quiet));
        if (runs.back().hash != runs.front().hash) {
            throw Error(scenario.file, "two repeats ended in different states",
                        "make the model deterministic, and leave its inputs alone meanwhile");
        }
    }
    if (runs.front().ticks == 0) {
        throw Error(scenario.file, "there are no ticks to time", "pass --ticks with 1 or more");
    }
    std::sort(runs.begin(), runs.end(),
              [](const auto& a, const auto& b) { return a.seconds < b.seconds; });
    Measurement result = runs[runs.size() / 2];
    result.seconds.clear();
    for (const Measurement& run : runs) {
        result.seconds.push_back(run.seconds.front());
    }
    result.peak_bytes = peak_memory();
    return result;
}

std::vector<RecordField> record_of(const Measurement& m) {
    const auto real = [](double value) { return fmt::format("{:.6g}", value); };
    return {
        {"work", m.work, false},
        {"engine", m.engine, false},
        {"method", m.method, false},
        {"vector_target", m.vector_target, false},
        {"threads", std::to_string(m.threads), true},
        {"ticks", std::to_string(m.ticks), true},
        {"repeats", std::to_string(m.seconds.size()), true},
        {"median_seconds", real(m.median_seconds()), true},
        {"min_seconds", real(m.seconds.front()), true},
        {"max_seconds", real(m.seconds.back()), true},
        {"spread_percent", real(m.spread_percent()), true},
        {"ticks_per_second", real(m.ticks_per_second()), true},
        {"cell_updates_per_second",
         m.cell_updates ? real(static_cast<double>(*m.cell_updates) / m.median_seconds()) : "",
         true},
        {"leapt_generations", m.engine.empty() ? "" : std::to_string(m.leapt_generations), true},
        {"peak_bytes", m.peak_bytes ? std::to_string(*m.peak_bytes) : "", true},
        {"hash", spelled(m.hash), false},
        {"trace", m.trace, false},
        {"vectors", m.vectors, false},
        {"held_to", m.held_to(), false},
    };
}

}  // namespace ticktape
