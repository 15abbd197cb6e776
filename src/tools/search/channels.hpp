// The separate things that a player can do, and edits to stretches of a clip.
#pragma once

#include <string>

#include "input/clip.hpp"

namespace ticktape {

/// One key, one direction of the pointer, the wheel, one axis, or the grid edits.
class Channel {
public:
    enum class Kind : std::uint8_t { key, mouse_x, mouse_y, wheel, axis, edits };

    explicit Channel(Kind kind, std::string axis = {}) : kind_(kind), axis_(std::move(axis)) {}
    explicit Channel(Key key) : kind_(Kind::key), key_(key) {}

    /// 1 for a held key, and the count for edits.
    [[nodiscard]] float get(const Input& input) const;

    /// For edits, it can only drop the last ones.
    void set(Input& input, float value) const;

    [[nodiscard]] Kind kind() const { return kind_; }

    /// As in a `Control`; empty for edits.
    [[nodiscard]] std::string control_name() const;

    /// Whether values add up over ticks, as motion does.
    [[nodiscard]] bool is_motion() const {
        return kind_ == Kind::mouse_x || kind_ == Kind::mouse_y || kind_ == Kind::wheel;
    }

    bool operator==(const Channel&) const = default;

private:
    Kind kind_;
    Key key_ = "space";
    std::string axis_;
};

/// Those that `clip` uses, in a fixed order.
std::vector<Channel> channels_in(const Clip& clip);

/// The ticks from `first`, counting from 0, up to but not including `end`.
struct TickRange {
    std::uint64_t first = 0;
    std::uint64_t end = 0;

    [[nodiscard]] std::uint64_t size() const { return end - first; }
};

/// The part of `clip` in `range`.
Clip slice(const Clip& clip, TickRange range);

/// `clip` with `part` in place of `range`.
Clip splice(const Clip& clip, TickRange range, const Clip& part);

/// `clip` with `change` applied to the input of every tick.
Clip transformed(const Clip& clip, const std::function<void(Input&)>& change);

}  // namespace ticktape
