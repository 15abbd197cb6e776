// Every engine. `make_engine` finds them by name.
#pragma once

#include <ticktape/wireworld/engine.hpp>

namespace ticktape {

std::unique_ptr<Engine> make_plain_engine(const EngineOptions& options);
std::unique_ptr<Engine> make_dense_engine(const EngineOptions& options);

}  // namespace ticktape
