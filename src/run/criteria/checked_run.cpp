#include "run/criteria/checked_run.hpp"

#include "run/loop/trace_source.hpp"

namespace ticktape {
namespace {

std::vector<Column> without_solids(std::vector<Column> columns) {
    if (std::erase_if(columns, std::mem_fn(&Column::needs_scene)) > 0 && columns.empty()) {
        throw Error("without solids, nothing could break that invariant", "give a scene");
    }
    return columns;
}

class ModelTrial final : public Trial {
public:
    ModelTrial(const Scenario& scenario, std::span<const ModelType> models, const Warn& warn)
        : runner_(scenario, models, {warn}),
          verifier_(scenario.expectations,
                    [&](std::string_view list) {
                        return scenario.scene ? runner_.select(list)
                                              : without_solids(runner_.select(list));
                    }),
          until_(scenario.until) {
        if (runner_.resumed() && !scenario.expectations.empty()) {
            throw Error(scenario.resume.where, "expectations may cover ticks before the snapshot",
                        "check the run from its start");
        }
        if (verifier_.reads("chain")) {
            runner_.keep_chain();
        }
        runner_.watch(verifier_);
    }

    std::unique_ptr<Source> trace() override { return trace_source(runner_); }

    std::vector<Violation> finish(Extent extent) override {
        // Nobody reads rows now, so a grid can leap from one expectation to the next.
        do {
            if (is_enough(extent, verifier_)) {
                return verifier_.violations();
            }
        } while (runner_.next_row_at(verifier_.next_tick(runner_.tick())));
        verifier_.finish(runner_.tick());
        std::vector<Violation> violations = verifier_.violations();
        if (runner_.goal() != nullptr && !runner_.goal()->reached()) {
            violations.push_back({until_->where, SIZE_MAX, "until", runner_.tick(),
                                  "the run to stop on " + until_->text, ""});
        }
        return violations;
    }

private:
    Runner runner_;
    Verifier verifier_;
    std::optional<SourcedText> until_;
};

}  // namespace

std::unique_ptr<Trial> start_trial(const Scenario& scenario, std::span<const ModelType> models,
                                   const Warn& warn) {
    if (scenario.exec) {
        return start_outside_trial(scenario, models, warn);
    }
    return std::make_unique<ModelTrial>(scenario, models, warn);
}

}  // namespace ticktape
