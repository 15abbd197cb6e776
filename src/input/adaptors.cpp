#include "input/adaptors.hpp"

#include <algorithm>
#include <string_view>
#include <utility>

#include "base/parse.hpp"
#include "base/text.hpp"
#include "input/terms.hpp"

namespace ticktape {
namespace {

class Adaptor : public Recording {
public:
    explicit Adaptor(std::unique_ptr<Recording> recording)
        : recording_(std::move(recording)), rate_(recording_ ? recording_->rate() : std::nullopt) {}

    [[nodiscard]] std::optional<double> rate() const final { return rate_; }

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
    std::optional<double> rate_;
};

class Remapped final : public Adaptor {
public:
    Remapped(std::unique_ptr<Recording> recording, Remap remap)
        : Adaptor(std::move(recording)), remap_(std::move(remap)) {}

    std::uint64_t next(Input& input) override {
        const std::uint64_t ticks = fetch(recorded_);
        input = recorded_;
        for (const auto& [from, to] : remap_.keys) {
            input.keys.set(from, false);
        }
        for (const auto& [from, to] : remap_.keys) {
            if (to && recorded_.held(from)) {
                input.keys.set(*to);
            }
        }
        for (const auto& [from, to] : remap_.axes) {
            input.set_axis(from, 0);
        }
        for (const auto& [from, to] : remap_.axes) {
            input.set_axis(to, input.axis(to) + recorded_.axis(from));
        }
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
            idle_ticks += ahead_.idle() ? std::exchange(ticks_ahead_, 0) : 0;
        }
        input = idle_ticks > 0 ? Input{} : ahead_;
        return idle_ticks > 0 ? idle_ticks : std::exchange(ticks_ahead_, 0);
    }

private:
    Input ahead_;
    std::uint64_t ticks_ahead_ = 0;
};

std::vector<std::string_view> key_group(std::string_view name) {
    struct Group {
        std::string_view name;
        std::string_view keys;
    };
    static constexpr auto groups =
        std::to_array<Group>({{"arrows", "up left down right"},
                              {"wasd", "w a s d"},
                              {"dpad", "pad_up pad_left pad_down pad_right"}});
    const Group* const group = find_named(groups, name);
    return words(group != nullptr ? group->keys : name);
}

}  // namespace

void Remap::add(std::string_view assignment) {
    constexpr std::string_view axis = "axis.";
    const auto [from, to] = read_pair(assignment, '=', "FROM=TO, such as up=w or arrows=wasd");
    if (starts_with_ignoring_case(from, axis) && starts_with_ignoring_case(to, axis)) {
        axes.emplace_back(from.substr(axis.size()), to.substr(axis.size()));
        return;
    }
    const std::vector<std::string_view> sources = key_group(from);
    const std::vector<std::string_view> targets = key_group(to);
    if (targets.size() != 1 && targets.size() != sources.size()) {
        throw Error("the two sides name different numbers of keys", "remap them one by one");
    }
    for (std::size_t i = 0; i < sources.size(); ++i) {
        const Key source = read_key(sources[i]);
        const std::string_view target = targets[targets.size() == 1 ? 0 : i];
        std::erase_if(keys, [&](const auto& entry) { return entry.first == source; });
        keys.emplace_back(source, equal_ignoring_case(target, "none")
                                      ? std::nullopt
                                      : std::optional(read_key(target)));
    }
}

std::unique_ptr<Recording> remapped(std::unique_ptr<Recording> recording, Remap remap) {
    if (remap.keys.empty() && remap.axes.empty()) {
        return recording;
    }
    return std::make_unique<Remapped>(std::move(recording), std::move(remap));
}

std::unique_ptr<Recording> with_length(std::unique_ptr<Recording> recording, std::uint64_t ticks) {
    return std::make_unique<Fitted>(std::move(recording), ticks);
}

std::unique_ptr<Recording> without_idle_end(std::unique_ptr<Recording> recording) {
    return std::make_unique<Trimmed>(std::move(recording));
}

}  // namespace ticktape
