// A model with its parameters, rate and scene chosen.
#pragma once

#include <ticktape/model/model.hpp>

#include "run/scenario/scenario.hpp"
#include "sim/snapshot/header.hpp"

namespace ticktape {

class Setup {
public:
    /// `model` must outlive the set-up. Reads the scene. Throws Error.
    Setup(const Scenario& scenario, const SubjectChoice& choice, const ModelType& model,
          double rate, bool is_uneven, EngineOptions engine, const Warn& warn = ignore_warning);

    /// A new model object, with a `State{}`. Throws Error.
    [[nodiscard]] std::unique_ptr<Simulation> create() const;

    /// `start` is the hash at tick 0.
    [[nodiscard]] RunIdentity identity(Digest start) const;

    [[nodiscard]] std::uint64_t grid_memory() const { return context_.engine.memory; }

private:
    const ModelType& model_;
    Location file_;
    double rate_;
    Settings settings_;
    Context context_;
};

}  // namespace ticktape
