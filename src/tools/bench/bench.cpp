#include "tools/bench/bench.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

#include <ticktape/error.hpp>
#include <ticktape/wireworld/engine.hpp>

#include "base/io/output_file.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"
#include "run/scenario/file_kind.hpp"
#include "run/scenario/scenario_builder.hpp"
#include "wireworld/grid/vector_sets.hpp"

namespace ticktape {
namespace {

ScenarioDraft scenario_to_time(const BenchRequest& request) {
    if (request.file.empty() != request.size.has_value()) {
        throw Error("bench needs one thing to time", "give either FILE or --size");
    }
    if (request.file == "-" || std::filesystem::is_other(request.file)) {
        throw Error({request.file.string()},
                    "each repeat reads the file again, which a pipe does not allow",
                    "save it first");
    }
    ScenarioBuilder builder;
    if (request.size) {
        builder.add_random_grid(*request.size);
    } else {
        builder.add_file(request.file);
    }
    builder.add_flags(request.overrides);
    return builder.build();
}

RunPlan plan_to_time(const Scenario& scenario, std::span<const Override> overrides) {
    constexpr std::uint64_t usual_ticks = 1000;
    RunPlan plan = scenario.plan;
    if (!has_input(scenario, plan) && !plan.ticks) {
        plan.ticks = usual_ticks;
    }
    plan.rows.last_only = std::ranges::none_of(overrides, [](const Override& given) {
        return given.is_flag() && given.option->flag == "every";
    });
    return plan;
}

}  // namespace

Bench::Bench(BenchRequest request)
    : request_(std::move(request)), scenario_(scenario_to_time(request_)) {
    if (request_.size && scenario_.circuit.pattern) {
        throw Error(scenario_.circuit.pattern.where, "--size times a random grid, and no pattern",
                    "leave out one of the two");
    }
    if (!request_.baseline.empty()) {
        baseline_ = read_baseline(InputFile(request_.baseline));
    }
    FilesInUse files = files_of(scenario_);
    files.add_input(request_.baseline);
    files.require_unused(request_.output);
    if (!request_.output.empty()) {
        require_replaceable(request_.output, FileKind::other);
        output_ = open_output(request_.output);
    }
}

std::vector<Measurement> Bench::run(std::span<const ModelType> models, const RunHooks& hooks) {
    RunPlan plan = plan_to_time(scenario_, request_.overrides);
    std::vector<Measurement> measurements;
    for (const std::string& engine : request_.engines) {
        plan.engine.name = engine;
        if (request_.vectors.empty()) {
            measurements.push_back(measure(scenario_, plan, models, request_.repeats, hooks));
        }
        for (const std::string& vectors : request_.vectors) {
            const HeldVectors held(vectors);
            measurements.push_back(measure(scenario_, plan, models, request_.repeats, hooks));
            measurements.back().is_held = true;
            if (measurements.back().vectors.empty()) {
                throw Error({"--vectors"}, "it only applies to a grid, and this model has none",
                            "leave it out");
            }
        }
    }
    if (output_) {
        const bool as_json = format_extension(request_.output) == ".json";
        output_->write(as_json ? to_json(measurements) : to_csv(measurements));
        output_->finish();
    }
    return measurements;
}

std::vector<Slowdown> Bench::compare(std::span<const Measurement> measurements) const {
    std::vector<Slowdown> slowdowns;
    if (request_.baseline.empty()) {
        return slowdowns;
    }
    for (const Measurement& measurement : measurements) {
        const double percent = blame({request_.baseline.string()},
                                     [&] { return slowdown_percent(measurement, baseline_); });
        slowdowns.push_back(
            {measurement.engine.empty() ? measurement.work : measurement.full_engine_name(),
             percent, percent > request_.threshold});
    }
    return slowdowns;
}

bool engines_agree(std::span<const Measurement> measurements) {
    return std::ranges::all_of(measurements, [&](const Measurement& other) {
        return other.hash == measurements.front().hash;
    });
}

Point read_grid_size(std::string_view text) {
    const auto read_side = [](std::string_view side) {
        return static_cast<std::int64_t>(read_count(side, "a side", 1));
    };
    const std::size_t cross = text.find_first_of("xX");
    const std::int64_t width = read_side(trim(text.substr(0, cross)));
    return {width,
            cross == std::string_view::npos ? width : read_side(trim(text.substr(cross + 1)))};
}

std::vector<std::string> read_engine_list(std::string_view text) {
    const std::vector<std::string_view> names =
        equal_ignoring_case(text, "all") ? engine_names() : split(text, ',');
    std::ranges::for_each(names, require_engine);
    return {names.begin(), names.end()};
}

std::vector<std::string> read_vector_list(std::string_view text) {
    std::vector<std::string_view> names =
        equal_ignoring_case(text, "all") ? vector_sets() : split(text, ',');
    std::ranges::transform(names, names.begin(), vector_set_named);
    return {names.begin(), names.end()};
}

std::uint32_t read_repeats(std::string_view text) {
    constexpr std::uint64_t most = 10'000;
    return static_cast<std::uint32_t>(std::min(read_count(text, "the number of repeats", 1), most));
}

double read_percent(std::string_view text) {
    std::string number(text);
    std::erase(number, '%');
    return read_finite<double>(number, "the percentage");
}

}  // namespace ticktape
