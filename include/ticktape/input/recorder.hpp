// Recording a live game's input, for ticktape to replay.
#pragma once

#include <filesystem>
#include <memory>

#include <ticktape/error.hpp>
#include <ticktape/input/input.hpp>

namespace ticktape {

/// What a game will record besides one player's keys, pointer, wheel and axes.
struct RecorderOptions {
    std::vector<std::string> actions{};  ///< Every action that a player can hold.
    std::uint32_t players = 1;           ///< Each has all of the axes and actions.
    bool has_dt = false;                 ///< Whether ticks have lengths of their own.
};

/// Writes per-tick CSV. Each tick reaches the file before `record` returns, so a game that crashes
/// leaves the input that led up to it.
class Recorder {
public:
    /// Replaces `path`. `rate` is in ticks per second, and `axes` names every axis that the game
    /// will set. Throws Error if the file cannot be written, if the rate or the number of players
    /// is impossible, or if `check_float_environment` does.
    Recorder(const std::filesystem::path& path, double rate,
             const std::vector<std::string>& axes = {}, const RecorderOptions& options = {});

    Recorder(Recorder&& other) noexcept;
    Recorder& operator=(Recorder&& other) noexcept;
    ~Recorder();

    /// Call it once a tick, with the input that the step gets. Throws Error if the file cannot be
    /// written, or if `input` has a number that is not finite or anything that was not named.
    void record(const Input& input);

private:
    struct Parts;

    std::unique_ptr<Parts> parts_;
};

}  // namespace ticktape
