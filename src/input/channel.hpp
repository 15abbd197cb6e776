// The separate things that a player can do.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <ticktape/input/input.hpp>

namespace ticktape {

inline constexpr std::string_view axis_prefix = "axis.";
inline constexpr std::string_view action_prefix = "action.";

/// One key, action or axis, one direction of the pointer, or the wheel, of one player; or the grid
/// edits.
class Channel {
public:
    /// A seed gives the same input only as long as the kinds keep their order.
    enum class Kind : std::uint8_t { mouse_x, mouse_y, wheel, edits, axis, key, action };

    /// `name` is for an axis or an action, and may start with its player.
    explicit Channel(Kind kind, std::uint32_t player = 1, std::string_view name = {});
    explicit Channel(Key key, std::uint32_t player = 1)
        : player_(player), kind_(Kind::key), key_(key.index()) {}

    /// The channel's value in `input`: 1 for a held button, and the count for edits.
    [[nodiscard]] float get(const Input& input) const;

    /// Sets the channel's value in `input`. Edits cannot be added this way, only dropped from the
    /// end.
    void set(Input& input, float value) const;

    [[nodiscard]] Kind kind() const { return kind_; }
    [[nodiscard]] std::uint32_t player() const { return player_; }
    [[nodiscard]] Key key() const { return Key::at(key_); }

    /// The name of an axis or an action, without any prefix.
    [[nodiscard]] const std::string& name() const { return name_; }

    /// The word that `read_control` takes; empty for edits.
    [[nodiscard]] std::string control_name() const;

    [[nodiscard]] Channel of_player(std::uint32_t player) const;

    /// Whether the channel is a key or an action, and so is either held or not.
    [[nodiscard]] bool is_button() const { return kind_ == Kind::key || kind_ == Kind::action; }

    /// Whether values add up over ticks, as motion does.
    [[nodiscard]] bool is_motion() const {
        return kind_ == Kind::mouse_x || kind_ == Kind::mouse_y || kind_ == Kind::wheel;
    }

    std::strong_ordering operator<=>(const Channel&) const = default;

private:
    void set_own(Input& own, float value) const;

    std::uint32_t player_;
    Kind kind_;
    std::size_t key_ = 0;
    std::string name_;
};

/// The channels that are not 0 in `input`, in order.
std::vector<Channel> channels_of(const Input& input);

/// Makes each channel that is not 0 in `input` other than 0 in `all`, apart from the edits.
void add_used_channels(Input& all, const Input& input);

/// The keys and actions that are held in `input`, in order.
std::vector<Channel> buttons_of(const Input& input);

/// The axes of all players, with names like `p2.left_x`, and sorted by name.
std::vector<Axis> axes_of_all(const Input& input);

/// Reads a key, `action.NAME`, `axis.NAME`, `wheel`, or `mouse` for the pointer's x. Each may
/// follow a prefix like `p2.`. Throws Error.
Channel read_control(std::string_view word);

/// The channel of `mouse_dx`, `mouse_dy` or `wheel`, which may follow a prefix like `p2.`. Nothing
/// for any other name. Throws Error for a player who does not exist.
std::optional<Channel> find_motion(std::string_view name);

/// Reads a key or an action, as `read_control` does. Throws Error for any other control.
Channel read_button_control(std::string_view word);

}  // namespace ticktape
