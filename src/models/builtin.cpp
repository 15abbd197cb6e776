#include <ticktape/model/model.hpp>

#include "models/act.hpp"
#include "models/canvas.hpp"
#include "models/editor.hpp"
#include "models/fps.hpp"
#include "models/rpg.hpp"
#include "models/wireworld.hpp"

namespace ticktape {

std::vector<ModelType> builtin_models() {
    return {describe<Fps>(), describe<Editor>(),    describe<Rpg>(),
            describe<Act>(), describe<Wireworld>(), describe<Canvas>()};
}

}  // namespace ticktape
