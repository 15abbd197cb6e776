#include "run/scenario/scene_ref.hpp"

#include <algorithm>
#include <cstddef>
#include <system_error>

namespace ticktape {

std::shared_ptr<const Scene> SceneRef::get() const {
    if (!file_) {
        return nullptr;
    }
    const std::scoped_lock lock(shared_->mutex);
    if (!shared_->loaded.scene) {
        shared_->loaded = read_scene(file_.open());
    }
    return shared_->loaded.scene;
}

std::vector<std::filesystem::path> SceneRef::other_files() const {
    try {
        if (file_.is_pipe() || get() == nullptr) {
            return {};
        }
        return shared_->loaded.other_files;
    } catch (const Error&) {
        return {};
    }
}

void SceneCache::share(SceneRef& scene) {
    constexpr std::size_t most_scenes = 8;
    if (!scene) {
        return;
    }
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
