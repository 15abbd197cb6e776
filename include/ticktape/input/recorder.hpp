// Recording a live game's input, for ticktape to replay.
#pragma once

#include <filesystem>
#include <memory>

#include <ticktape/error.hpp>
#include <ticktape/input/input.hpp>

namespace ticktape {

/// Writes per-tick CSV. Each tick reaches the file before `record` returns, so a game that crashes
/// leaves the input that led up to it.
class Recorder {
public:
    /// Replaces `path`. `rate` is in ticks per second, and `axes` names every axis that the game
    /// will set. Throws Error.
    Recorder(const std::filesystem::path& path, double rate, std::vector<std::string> axes = {});
    Recorder(Recorder&& other) noexcept;
    Recorder& operator=(Recorder&& other) noexcept;
    ~Recorder();

    /// Call it once a tick, with the input that the step gets. Throws Error if the file cannot be
    /// written, or if `input` has a number that is not finite or an axis that was not named.
    void record(const Input& input);

private:
    struct Parts;

    std::unique_ptr<Parts> parts_;
};

}  // namespace ticktape
