#include <ticktape/model/model.hpp>

#include "models/fps.hpp"
#include "models/wireworld.hpp"

namespace ticktape {

std::vector<ModelType> builtin_models() {
    return {describe<Fps>(), describe<Wireworld>()};
}

}  // namespace ticktape
