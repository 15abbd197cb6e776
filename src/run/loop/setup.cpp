#include "run/loop/setup.hpp"

#include <fmt/format.h>

#include <ticktape/scene/scene.hpp>

#include "base/spell.hpp"
#include "run/scenario/choices.hpp"
#include "sim/model/state_hash.hpp"

namespace ticktape {
namespace {

/// It is stored in snapshots. A scene keeps its shapes in one order, however its file has them.
Digest digest_of_scene(const Shapes& shapes) {
    Digest digest{1};
    const auto add = [&digest](auto... numbers) {
        ((digest = extend_chain(digest, Digest{canonical_bits(numbers)})), ...);
    };
    add(std::uint64_t{shapes.planes.size()}, std::uint64_t{shapes.boxes.size()},
        std::uint64_t{shapes.spheres.size()});
    std::for_each(shapes.planes.begin(), shapes.planes.end(), add);
    for (const auto& [min, max] : shapes.boxes) {
        add(min.x(), min.y(), min.z(), max.x(), max.y(), max.z());
    }
    for (const auto& [centre, radius] : shapes.spheres) {
        add(centre.x(), centre.y(), centre.z(), radius);
    }
    if (const std::optional<HeightField>& field = shapes.height_field) {
        add(field->x, field->z, field->spacing, std::uint64_t{field->columns});
        std::for_each(field->heights.begin(), field->heights.end(), add);
    }
    return digest;
}

}  // namespace

Setup::Setup(const Scenario& scenario, const SubjectChoice& choice, const ModelType& model,
             double rate, EngineOptions engine)
    : model_(model),
      file_(scenario.file),
      rate_(rate),
      settings_(choose_settings(choice, model)),
      context_{step_of(rate), std::move(engine), nullptr} {
    if (scenario.scene && !model.takes_scene) {
        throw Error(scenario.scene.file().where,
                    fmt::format("the model {} has no use for a scene", model.name), "leave it out");
    }
    if (scenario.input.is_uneven() && !model.takes_dt) {
        throw Error(scenario.file,
                    fmt::format("the model {} takes only ticks of one length", model.name),
                    "use --timing resample without jitter; or set `takes_dt` in its ModelInfo, and "
                    "step by `context.dt_of(input)`");
    }
    context_.scene = scenario.scene.get();
}

std::unique_ptr<Simulation> Setup::create() const {
    return blame(file_, [this] { return model_.create(settings_, context_); });
}

RunIdentity Setup::identity(Digest start) const {
    RunIdentity identity{std::string(model_.name),
                         rate_,
                         {},
                         context_.scene ? digest_of_scene(context_.scene->shapes()) : Digest{},
                         start};
    for (const Setting& setting : settings_) {
        identity.parameters.emplace_back(setting.name, spelled(setting.value));
    }
    return identity;
}

}  // namespace ticktape
