#include "run/scenario/scene_ref.hpp"

#include "scene/scene_file.hpp"

namespace ticktape {

std::shared_ptr<const Scene> SceneRef::get() const {
    if (!file_) {
        return nullptr;
    }
    const std::scoped_lock lock(shared_->mutex);
    if (!shared_->scene) {
        shared_->scene = read_scene(file_.open());
    }
    return shared_->scene;
}

}  // namespace ticktape
