#include "tools/search/search_request.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ticktape/error.hpp>

#include "base/io/output_file.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "run/loop/subject.hpp"
#include "run/scenario/choices.hpp"
#include "run/scenario/file_kind.hpp"
#include "run/scenario/replay_paths.hpp"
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

/// A replay may keep few columns because a digest covers the rest.
bool replay_relies_on_digest(const Scenario& scenario, const ModelType& model) {
    const std::optional<SourcedText>& list = scenario.plan.columns.list;
    if (!list || list->from_flag()) {
        return false;
    }
    const std::vector<Column> columns = list_columns(model);
    return std::ranges::any_of(split(list->text, ','), [&](std::string_view name) {
        const Column* const column = find_named(columns, name);
        return column != nullptr && column->kind == ColumnKind::digest;
    });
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

    // A reimplementation prints no digests, so it is held to the model's usual columns.
    const Scenario scenario = builder.build();
    if (reimplements_model(scenario, request.models) &&
        replay_relies_on_digest(scenario, choose_model(scenario, request.models))) {
        builder.forget(OptionGroup::columns);
    }
    return builder;
}

void require_deliverable(const SearchRequest& request, const Scenario& scenario) {
    if (scenario.resume.snapshot) {
        throw Error(scenario.resume.snapshot.where, "a replay cannot start from a snapshot",
                    "search from the start of the run");
    }
    if (const std::filesystem::path& out = request.output; out != "-") {
        files_of(scenario).require_unused(out);
        require_replaceable(out, FileKind::replay);
        open_output(out);
        if (const std::filesystem::path golden = golden_of(out); exists(golden) && !exists(out)) {
            throw Error({out.string()},
                        fmt::format("its golden would be {}, which is another's", golden.string()),
                        "write to another name");
        }
        if (reimplements_model(scenario, request.models)) {
            FilesInUse files = files_of(scenario);
            files.add_input(request.file.empty() ? "" : golden_of(request.file));
            files.require_unused(golden_of(out));
            require_replaceable_golden(golden_of(out));
        }
    }
    const SubjectChoice& choice = scenario.plan.subject;
    if (choice.model && model_of(scenario, request.models) == nullptr) {
        request.warn(choice.model->where,
                     fmt::format("there is no model {} here to compare the program with",
                                 quote(choice.model->text)));
    }
}

double read_effort(std::string_view text) {
    const double effort = parse_finite<double>(text).value_or(-1);
    if (effort < 0) {
        throw Error("the effort is " + quote(text), "write a factor from 0 up, such as 10");
    }
    return effort;
}

}  // namespace ticktape
