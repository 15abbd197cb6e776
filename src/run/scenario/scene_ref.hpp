// A scene that is read when a run first needs it, and then shared by all runs.
#pragma once

#include <deque>
#include <filesystem>
#include <memory>
#include <mutex>
#include <utility>
#include <vector>

#include "base/io/input_file.hpp"
#include "scene/formats/scene_file.hpp"

namespace ticktape {

class SceneRef {
public:
    SceneRef() = default;
    explicit SceneRef(InputRef file)
        : file_(std::move(file)), shared_(std::make_shared<Shared>()) {}

    explicit operator bool() const { return static_cast<bool>(file_); }
    [[nodiscard]] const InputRef& file() const { return file_; }

    /// Null if there is none. Many threads may call it at once. Throws Error.
    [[nodiscard]] std::shared_ptr<const Scene> get() const;

    /// The meshes and buffers that it refers to. None for a pipe, or if it cannot be read: an
    /// outside program's scene may be in a format of its own.
    [[nodiscard]] std::vector<std::filesystem::path> other_files() const;

private:
    friend class SceneCache;

    struct Shared {
        std::mutex mutex;
        LoadedScene loaded;
    };

    InputRef file_;
    std::shared_ptr<Shared> shared_;
};

/// Lets scenarios that name one file share its scene. It keeps only the last few, as they can be
/// large.
class SceneCache {
public:
    /// Many threads may call it at once.
    void share(SceneRef& scene);

private:
    std::mutex mutex_;
    std::deque<std::pair<std::filesystem::path, std::shared_ptr<SceneRef::Shared>>> latest_;
};

}  // namespace ticktape
