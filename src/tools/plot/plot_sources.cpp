#include "tools/plot/plot_sources.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "run/scenario/holds_trace.hpp"
#include "run/scenario/scenario_builder.hpp"
#include "run/scenario/scenario_input.hpp"
#include "verify/diff/diff.hpp"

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
    scenes_.share(flags_.scene);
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
        const bool is_page = picture_kind_of(request.out) == PictureKind::page;
        if (is_page && !plan.columns.list && !plan.subject.command && !scenario.input.is_piped() &&
            !scenario.circuit.pattern.is_pipe() && !scenario.resume.snapshot) {
            plan.columns = columns_to_play(*start_subject(scenario, plan, models, {ignore_warning}),
                                           scenario, columns_of_traces());
        }
        plan.columns.has_time = equal_ignoring_case(key_, time_column_name);
        std::span<const Expectation> expectations;
        if (is_page && !scenario.resume.snapshot) {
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

std::vector<std::string> PlotSources::columns_of_traces() const {
    std::vector<std::string> names;
    for (const Side& side : sides_) {
        for (const Column& column :
             side.trace ? side.trace->columns().all() : std::span<const Column>()) {
            names.push_back(column.name);
        }
    }
    return names;
}

std::optional<Difference> PlotSources::difference_of_files(std::vector<std::string> columns) const {
    const auto is_file = [](const Side& side) {
        return side.trace && std::filesystem::is_regular_file(side.path);
    };
    if (std::ranges::count_if(sides_, is_file) < 2) {
        return std::nullopt;
    }
    try {
        return diff_traces(
            InputFile(sides_[0].path), InputFile(sides_[1].path),
            {.table = reading_, .columns = std::move(columns), .may_use_thread = true});
    } catch (const Error&) {
        return std::nullopt;  // Traces that cannot be compared can still be played.
    }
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

    reading_ = flags_.plan.table;
    if (!key_.empty()) {
        reading_.key = blame({"--key"}, [&] { return read_key_list(key_); });
        key_ = reading_.key.front();
    }
    for (const std::string& path : request.files) {
        Side& side = sides_.emplace_back();
        side.path = path;
        InputFile file(path);
        if (holds_trace(file, reading_, MixedCsv::trace)) {
            if (const std::string& doubt = side.trace.emplace(std::move(file), reading_).doubt();
                !doubt.empty()) {
                warn({}, doubt);
            }
            continue;
        }
        ScenarioDraft draft = load_without_trace_choice(path, std::move(file), request.overrides);
        scenes_.share(draft.scene);
        side.scenario = std::make_unique<Scenario>(std::move(draft));
        files_of(*side.scenario).require_unused(request.out);
    }
}

}  // namespace ticktape
