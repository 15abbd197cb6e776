#include "tools/plot/plot_sources.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "run/scenario/holds_trace.hpp"
#include "run/scenario/scenario_builder.hpp"
#include "run/scenario/scenario_input.hpp"

namespace ticktape {
namespace {

void refuse_flags_of_runs(const PlotRequest& request) {
    const bool moves = picture_kind_of(request.out) != PictureKind::charts;
    for (const Override& given : request.overrides) {
        const OptionGroup group = given.option->group;
        const bool says_how_it_looks =
            moves && (given.option->flag == "rate" || group == OptionGroup::model);
        if (group != OptionGroup::columns && group != OptionGroup::scene &&
            group != OptionGroup::table && !says_how_it_looks) {
            throw Error(given.where(), "a trace is drawn as it is, and not run",
                        "leave it out, or give the replay");
        }
    }
}

bool have_same_ticks(const Scenario& a, const Scenario& b) {
    return rate_of_run(a) == rate_of_run(b) && a.input.is_uneven() == b.input.is_uneven();
}

}  // namespace

PlotSources::PlotSources(const PlotRequest& request, std::string key,
                         std::span<const ModelType> models, const Warn& warn)
    : flags_(scenario_of_flags(request.overrides)), key_(std::move(key)) {
    open(request, warn);
    const auto is_run = [](const Side& side) { return side.scenario != nullptr; };
    if (std::ranges::none_of(sides_, is_run)) {
        refuse_flags_of_runs(request);
    }
    if (key_.empty() && std::ranges::count_if(sides_, is_run) == 2 &&
        !have_same_ticks(*sides_[0].scenario, *sides_[1].scenario)) {
        key_ = time_column_name;
    }
    for (Side& side : sides_) {
        if (!is_run(side)) {
            continue;
        }
        const Scenario& scenario = *side.scenario;
        RunPlan plan = scenario.plan;
        plan.columns.has_time = equal_ignoring_case(key_, time_column_name);
        std::span<const Expectation> expectations;
        if (picture_kind_of(request.out) == PictureKind::page && !scenario.resume.snapshot) {
            expectations = scenario.criteria.expectations;
        }
        side.run.emplace(scenario, plan, expectations, models, warn);
    }
}

const Scenario& PlotSources::background() const {
    const Scenario* best = &flags_;
    for (const Side& side : sides_) {
        if (side.scenario && (best == &flags_ || (!best->scene && side.scenario->scene))) {
            best = side.scenario.get();
        }
    }
    return *best;
}

void PlotSources::open(const PlotRequest& request, const Warn& warn) {
    if (request.files.size() > 2) {
        throw Error("more than two traces cannot be told apart", "give one or two");
    }
    FilesInUse files = files_of(flags_);
    for (const std::string& path : request.files) {
        files.add_input(path);
    }
    files.require_unused(request.out);

    TableOptions reading = flags_.plan.table;
    if (!key_.empty()) {
        reading.key = blame({"--key"}, [&] { return read_key_list(key_); });
        key_ = reading.key.front();
    }
    for (const std::string& path : request.files) {
        Side& side = sides_.emplace_back();
        side.path = path;
        InputFile file(path);
        if (holds_trace(file, reading, MixedCsv::trace)) {
            if (const std::string& doubt = side.trace.emplace(std::move(file), reading).doubt();
                !doubt.empty()) {
                warn({}, doubt);
            }
            continue;
        }
        side.scenario = std::make_unique<Scenario>(
            load_without_trace_choice(path, std::move(file), request.overrides));
        files_of(*side.scenario).require_unused(request.out);
    }
}

}  // namespace ticktape
