#include <ticktape/model/model.hpp>

#include "models/act.hpp"
#include "models/canvas.hpp"
#include "models/editor.hpp"
#include "models/fps.hpp"
#include "models/rpg.hpp"
#include "models/wireworld.hpp"

namespace ticktape {

std::vector<ModelType> builtin_models() {
    return {describe<models::fps::Fps>(),
            describe<models::editor::Editor>(),
            describe<models::rpg::Rpg>(),
            describe<models::act::Act>(),
            describe<models::wireworld::Wireworld>(),
            describe<models::canvas::Canvas>()};
}

}  // namespace ticktape
