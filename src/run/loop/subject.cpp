#include "run/loop/subject.hpp"

#include <utility>

#include "run/exec/program_subject.hpp"
#include "run/loop/model_subject.hpp"

namespace ticktape {

std::string stderr_note(std::string_view lines) {
    return "this trace is from a run that wrote to stderr; if that is an error, --fail-on can fail "
           "such runs. It ends:" +
           std::string(lines);
}

std::unique_ptr<Subject> start_subject(const Scenario& scenario, const RunPlan& plan,
                                       std::span<const ModelType> models, RunHooks hooks) {
    if (plan.subject.command) {
        return std::make_unique<ProgramSubject>(scenario, plan, models, std::move(hooks.warn));
    }
    return std::make_unique<ModelSubject>(scenario, plan, models, std::move(hooks));
}

}  // namespace ticktape
