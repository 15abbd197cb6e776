#include "run/loop/setup.hpp"

#include <algorithm>

#include <fmt/format.h>

#include <ticktape/scene/scene.hpp>

#include "base/spell.hpp"
#include "base/text.hpp"
#include "run/scenario/choices.hpp"
#include "scene/scene_parts.hpp"
#include "sim/model/state_hash.hpp"

namespace ticktape {
namespace {

/// Snapshots store this digest.
Digest digest_of_scene(const Scene& scene) {
    Digest digest{1};
    SceneParts::digest(scene,
                       [&](std::uint64_t word) { digest = extend_chain(digest, Digest{word}); });
    return digest;
}

}  // namespace

Setup::Setup(const Scenario& scenario, const SubjectChoice& choice, const ModelType& model,
             double rate, bool is_uneven, EngineOptions engine, const Warn& warn)
    : model_(model),
      file_(scenario.file),
      rate_(rate),
      settings_(choose_settings(choice, model)),
      context_{step_of(rate), std::move(engine), nullptr} {
    if (scenario.scene && !model.takes_scene) {
        throw Error(scenario.scene.file().where,
                    fmt::format("the model {} has no use for a scene", model.name), "leave it out");
    }
    if (is_uneven && !model.takes_dt) {
        throw Error(scenario.file,
                    fmt::format("the model {} takes only ticks of one length", model.name),
                    "use --timing resample without jitter; or set `takes_dt` in its ModelInfo, and "
                    "step by `context.dt_of(input)`");
    }
    context_.scene = scenario.scene.get();
    context_.warn_of_start = [warn, file = file_](std::string_view fault) {
        warn({.where = file, .message = without_controls(fault), .is_of_start = true});
    };
}

std::unique_ptr<Simulation> Setup::create() const {
    return blame(file_, [this] { return model_.create(settings_, context_); });
}

RunIdentity Setup::identity(Digest start) const {
    RunIdentity identity{std::string(model_.name),
                         rate_,
                         {},
                         context_.scene ? digest_of_scene(*context_.scene) : Digest{},
                         start};
    for (std::size_t i = 0; i < settings_.size(); ++i) {
        const auto& parameter =
            identity.parameters.emplace_back(settings_[i].name, spelled(settings_[i].value));
        const auto has_that_value = [&](const Preset<Settings>& preset) {
            return spelled(preset.params[i].value) == parameter.second;
        };
        if (std::ranges::none_of(model_.presets, has_that_value)) {
            identity.changed_parameters.push_back(parameter);
        }
    }
    return identity;
}

}  // namespace ticktape
