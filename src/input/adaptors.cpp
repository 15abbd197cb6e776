#include "input/adaptors.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/parse.hpp"
#include "base/text.hpp"
#include "input/terms.hpp"

namespace ticktape {
namespace {

class Adaptor : public Recording {
public:
    explicit Adaptor(std::unique_ptr<Recording> recording)
        : recording_(std::move(recording)),
          traits_(recording_ ? recording_->traits() : RecordingTraits{}) {}

    [[nodiscard]] RecordingTraits traits() const override { return traits_; }

protected:
    /// The adapted recording's `next`, which may be called again after the end.
    std::uint64_t fetch(Input& input) {
        const std::uint64_t ticks = recording_ ? recording_->next(input) : 0;
        if (ticks == 0) {
            recording_.reset();
        }
        return ticks;
    }

private:
    std::unique_ptr<Recording> recording_;
    RecordingTraits traits_;
};

class Remapped final : public Adaptor {
public:
    Remapped(std::unique_ptr<Recording> recording, Remap remap)
        : Adaptor(std::move(recording)), remap_(std::move(remap)) {}

    std::uint64_t next(Input& input) override {
        const std::uint64_t ticks = fetch(recorded_);
        input = remap_.apply(recorded_);
        return ticks;
    }

private:
    Remap remap_;
    Input recorded_;
};

class Fitted final : public Adaptor {
public:
    Fitted(std::unique_ptr<Recording> recording, std::uint64_t ticks)
        : Adaptor(std::move(recording)), left_(ticks) {}

    std::uint64_t next(Input& input) override {
        std::uint64_t ticks = left_ > 0 ? std::min(fetch(input), left_) : 0;
        if (ticks == 0) {
            input.clear();
            ticks = left_;
        }
        left_ -= ticks;
        return ticks;
    }

private:
    std::uint64_t left_;
};

class Trimmed final : public Adaptor {
public:
    using Adaptor::Adaptor;

    std::uint64_t next(Input& input) override {
        std::uint64_t idle_ticks = 0;
        while (ticks_ahead_ == 0) {
            ticks_ahead_ = fetch(ahead_);
            if (ticks_ahead_ == 0) {
                return 0;
            }
            if (ahead_.idle() && !ahead_.dt) {
                idle_ticks += std::exchange(ticks_ahead_, 0);
            }
        }
        input = idle_ticks > 0 ? Input{} : ahead_;
        return idle_ticks > 0 ? idle_ticks : std::exchange(ticks_ahead_, 0);
    }

private:
    Input ahead_;
    std::uint64_t ticks_ahead_ = 0;
};

class Timed final : public Adaptor {
public:
    Timed(std::unique_ptr<Recording> recording, float usual_dt)
        : Adaptor(std::move(recording)), usual_dt_(usual_dt) {}

    std::uint64_t next(Input& input) override {
        const std::uint64_t ticks = fetch(input);
        input.dt = input.dt.value_or(usual_dt_);
        return ticks;
    }

    [[nodiscard]] RecordingTraits traits() const override {
        RecordingTraits traits = Adaptor::traits();
        traits.has_frame_times = true;
        return traits;
    }

private:
    float usual_dt_;
};

}  // namespace

std::unique_ptr<Recording> remapped(std::unique_ptr<Recording> recording, Remap remap) {
    if (remap.empty()) {
        return recording;
    }
    return std::make_unique<Remapped>(std::move(recording), std::move(remap));
}

std::unique_ptr<Recording> with_length(std::unique_ptr<Recording> recording, std::uint64_t ticks) {
    return std::make_unique<Fitted>(std::move(recording), ticks);
}

std::unique_ptr<Recording> with_frame_times(std::unique_ptr<Recording> recording, float usual_dt) {
    return std::make_unique<Timed>(std::move(recording), usual_dt);
}

std::unique_ptr<Recording> without_idle_end(std::unique_ptr<Recording> recording) {
    return std::make_unique<Trimmed>(std::move(recording));
}

namespace {

/// The control that `word` names, or the four of a group such as `arrows`.
std::vector<Channel> read_control_group(std::string_view word) {
    struct Group {
        std::string_view name;
        std::string_view keys;
    };
    static constexpr auto groups =
        std::to_array<Group>({{"arrows", "up left down right"},
                              {"wasd", "w a s d"},
                              {"dpad", "pad_up pad_left pad_down pad_right"}});
    std::string_view name = word;
    const std::uint32_t player = read_player_prefix(name);
    std::vector<Channel> controls;
    if (const Group* const group = find_named(groups, name)) {
        for (const std::string_view key : words(group->keys)) {
            controls.emplace_back(read_key(key), player);
        }
        return controls;
    }
    if (controls.emplace_back(read_control(word)).is_motion()) {
        throw Error(quote(word) + " cannot be remapped", "name a key, an action or an axis");
    }
    return controls;
}

}  // namespace

void Remap::add(std::string_view assignment) {
    const auto [from, to] = read_pair(assignment, '=', "FROM=TO, such as up=w or arrows=wasd");
    const bool drops = equal_ignoring_case(to, "none");
    if (const std::optional<std::uint32_t> player = read_player(from)) {
        players_[*player] = read_player(to);
        if (!drops && !players_[*player]) {
            throw Error(quote(to) + " is no player", "write the like of p2=p1, or p2=none");
        }
        return;
    }
    const std::vector<Channel> sources = read_control_group(from);
    if (drops) {
        for (const Channel& source : sources) {
            controls_[source].reset();
        }
        return;
    }
    const std::vector<Channel> targets = read_control_group(to);
    if (targets.size() != 1 && targets.size() != sources.size()) {
        throw Error("the two sides name different numbers of keys", "remap them one by one");
    }
    if (sources.front().is_button() != targets.front().is_button()) {
        throw Error(fmt::format("only one of {} and {} is an axis", quote(from), quote(to)),
                    "remap an axis to an axis, and a key or action to a key or action");
    }
    for (std::size_t i = 0; i < sources.size(); ++i) {
        controls_[sources[i]] = targets[targets.size() == 1 ? 0 : i];
    }
}

Input Remap::apply(const Input& recorded) const {
    Input input = recorded;
    std::vector<std::pair<Channel, float>> moved;
    for (const Channel& channel : channels_of(recorded)) {
        const std::optional<Channel> target = target_of(channel);
        if (target == channel) {
            continue;
        }
        channel.set(input, 0);
        if (target) {
            moved.emplace_back(*target, channel.get(recorded));
        }
    }
    for (const auto& [target, value] : moved) {
        target.set(input, target.get(input) + value);
    }
    return input;
}

std::optional<Channel> Remap::target_of(const Channel& channel) const {
    if (const auto control = controls_.find(channel); control != controls_.end()) {
        return control->second;
    }
    const auto player = players_.find(channel.player());
    if (player == players_.end() || channel.kind() == Channel::Kind::edits) {
        return channel;
    }
    return player->second ? std::optional(channel.of_player(*player->second)) : std::nullopt;
}

}  // namespace ticktape
