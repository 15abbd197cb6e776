#include "tools/search/search_request.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ticktape/error.hpp>

#include "base/error.hpp"
#include "base/io/output_file.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "run/loop/subject.hpp"
#include "run/scenario/choices.hpp"
#include "run/scenario/file_kind.hpp"
#include "run/scenario/replay_paths.hpp"
#include "run/scenario/scenario_input.hpp"
#include "sim/model/model_columns.hpp"

namespace ticktape {
namespace {

std::string limits_text(const Tolerance& tolerance) {
    std::vector<std::string> limits;
    if (tolerance.absolute != 0) {
        limits.push_back(spelled(tolerance.absolute));
    }
    if (tolerance.relative != 0) {
        limits.push_back(spelled(tolerance.relative) + "rel");
    }
    if (tolerance.ulps != 0) {
        limits.push_back(spelled(tolerance.ulps) + "ulp");
    }
    return fmt::format("{}", fmt::join(limits, ","));
}

}  // namespace

ScenarioBuilder gather_search(const SearchRequest& request) {
    ScenarioBuilder builder;
    if (const Tolerance& tolerance = request.comparison.tolerance; !tolerance.exact()) {
        builder.add_key("tolerance", "*=" + limits_text(tolerance), {"--abs"});
    }
    if (!request.file.empty()) {
        builder.add_file(request.file);
    }
    builder.add_flags(request.overrides);
    for (const std::string& text : request.tolerances) {
        builder.add_key("tolerance", text, {"--tolerance"});
    }

    // A reimplementation prints no digests, so it is compared in the model's usual columns.
    const Scenario scenario = builder.build();
    if (reimplements_model(scenario, request.models) && replay_relies_on_digest(scenario)) {
        builder.forget(OptionGroup::columns);
    }
    return builder;
}

void require_deliverable(const SearchRequest& request, const Scenario& scenario) {
    if (scenario.resume.snapshot) {
        throw Error(scenario.resume.snapshot.where, "a replay cannot start from a snapshot",
                    "search from the start of the run");
    }
    FilesInUse files = files_of(scenario);
    files.add_input(request.file.empty() ? "" : golden_of(request.file));
    if (const std::filesystem::path& out = request.output; out != "-") {
        files_of(scenario).require_unused(out);
        require_replaceable(out, FileKind::replay);
        open_output(out);
        if (const std::filesystem::path golden = golden_of(out); exists(golden) && !exists(out)) {
            throw Error({out.string()},
                        fmt::format("its golden would be {}, which is another's", golden.string()),
                        "write to another name");
        }
        if (reimplements_model(scenario, request.models) || scenario.criteria.against.command) {
            files.require_unused(golden_of(out));
            require_replaceable_golden(out);
        }
        files.add_output(out);
    }
    reserve_reports(files, {request.report});
    doubt_unknown_model(scenario, request.models, request.warn);
    doubt_unplayed_input(scenario, request.warn);
}

bool has_invariant(std::string_view glob, const Scenario& scenario, const ModelType* model) {
    if (!traits_of(scenario.plan.subject).shows_state) {
        return false;
    }
    Context context;
    context.scene = scenario.scene.get();
    const std::unique_ptr<Simulation> simulation = blame(scenario.file, [&] {
        return model->create(choose_settings(scenario.plan.subject, *model), context);
    });
    return std::ranges::any_of(simulation->computed_columns(), [&](const Column& column) {
        return column.kind == ColumnKind::invariant && matches_glob(glob, column.name) &&
               (!column.needs_scene || scenario.scene);
    });
}

double read_effort(std::string_view text) {
    const double effort = parse_finite<double>(text).value_or(-1);
    if (effort < 0) {
        throw Error("the effort is " + quote(text), "write a factor from 0 up, such as 10");
    }
    return effort;
}

}  // namespace ticktape
