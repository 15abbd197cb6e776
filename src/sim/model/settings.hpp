// Choosing a model, a preset and parameter values by name. Each function throws Error on a bad name
// or value.
#pragma once

#include "sim/model/simulation.hpp"

namespace ticktape {

const ModelType& find_model(std::span<const ModelType> models, std::string_view name);

const Preset<Settings>& find_preset(const ModelType& model, std::string_view name);

/// Sets one parameter, or with `start.pos` and `1,2,3` all the parts of one.
void assign(Settings& settings, std::string_view name, std::string_view text);

}  // namespace ticktape
