#include "run/scenario/scene_ref.hpp"

#include <algorithm>
#include <cstddef>
#include <system_error>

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

void SceneCache::share(SceneRef& scene) {
    constexpr std::size_t most_scenes = 8;
    std::error_code ignored;
    const std::filesystem::path path =
        std::filesystem::weakly_canonical(scene.file().path, ignored);
    const std::scoped_lock lock(mutex_);
    const auto known =
        std::ranges::find_if(latest_, [&](const auto& entry) { return entry.first == path; });
    if (known != latest_.end()) {
        scene.shared_ = known->second;
        latest_.erase(known);
    } else if (latest_.size() == most_scenes) {
        latest_.pop_front();
    }
    latest_.emplace_back(path, scene.shared_);
}

}  // namespace ticktape
