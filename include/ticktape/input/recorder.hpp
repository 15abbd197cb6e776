// Recording a live game's input, for ticktape to replay.
#pragma once

#include <filesystem>
#include <memory>

#include <ticktape/error.hpp>
#include <ticktape/input/input.hpp>

namespace ticktape {

/// What a game will record besides the first player's keys, pointer and wheel.
struct RecordedControls {
    std::vector<std::string> axes{};     ///< That each player has.
    std::vector<std::string> actions{};  ///< Likewise.
    std::uint32_t players = 1;
    bool has_dt = false;  ///< Whether ticks have lengths of their own.
};

/// Writes per-tick CSV. Each tick reaches the file before `record` returns, so a game that crashes
/// leaves the input that led up to it.
class Recorder {
public:
    /// Replaces `path`. `rate` is in ticks per second, and `axes` names every axis that the game
    /// will set. Throws Error.
    Recorder(const std::filesystem::path& path, double rate, std::vector<std::string> axes = {});

    /// The same for a game that has actions, more players or uneven ticks.
    static Recorder with(const std::filesystem::path& path, double rate,
                         const RecordedControls& controls);

    Recorder(Recorder&& other) noexcept;
    Recorder& operator=(Recorder&& other) noexcept;
    ~Recorder();

    /// Call it once a tick, with the input that the step gets. Throws Error if the file cannot be
    /// written, or if `input` has a number that is not finite or anything that was not named.
    void record(const Input& input);

private:
    struct Parts;

    explicit Recorder(std::unique_ptr<Parts> parts);

    std::unique_ptr<Parts> parts_;
};

}  // namespace ticktape
