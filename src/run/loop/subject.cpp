#include "run/loop/subject.hpp"

#include <utility>

#include "run/exec/program_subject.hpp"
#include "run/loop/model_subject.hpp"

namespace ticktape {

std::unique_ptr<Subject> start_subject(const Scenario& scenario, const RunPlan& plan,
                                       std::span<const ModelType> models, RunHooks hooks) {
    if (plan.subject.command) {
        return std::make_unique<ProgramSubject>(scenario, plan, models, std::move(hooks.warn));
    }
    return std::make_unique<ModelSubject>(scenario, plan, models, std::move(hooks));
}

}  // namespace ticktape
