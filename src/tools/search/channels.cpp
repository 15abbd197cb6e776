#include "tools/search/channels.hpp"

#include <algorithm>
#include <set>

namespace ticktape {
namespace {

void append_range(Clip& to, const Clip& from, TickRange range) {
    std::uint64_t start = 0;
    for (auto take = from.takes.begin(); take != from.takes.end() && start < range.end; ++take) {
        const std::uint64_t end = start + take->ticks;
        if (end > range.first) {
            to.append(take->input, std::min(end, range.end) - std::max(start, range.first));
        }
        start = end;
    }
}

}  // namespace

float Channel::get(const Input& input) const {
    switch (kind_) {
        case Kind::key: return input.held(key_) ? 1 : 0;
        case Kind::mouse_x: return input.mouse_dx;
        case Kind::mouse_y: return input.mouse_dy;
        case Kind::wheel: return input.wheel;
        case Kind::axis: return input.axis(axis_);
        case Kind::edits: return static_cast<float>(input.edits.size());
    }
    return 0;
}

std::string Channel::control_name() const {
    switch (kind_) {
        case Kind::key: return std::string(Key::names[key_.index()]);
        case Kind::mouse_x:
        case Kind::mouse_y: return "mouse";
        case Kind::wheel: return "wheel";
        case Kind::axis: return "axis." + axis_;
        case Kind::edits: break;
    }
    return "";
}

void Channel::set(Input& input, float value) const {
    value += 0.0F;  // No -0.
    switch (kind_) {
        case Kind::key: input.keys.set(key_, value != 0); break;
        case Kind::mouse_x: input.mouse_dx = value; break;
        case Kind::mouse_y: input.mouse_dy = value; break;
        case Kind::wheel: input.wheel = value; break;
        case Kind::axis: input.set_axis(axis_, value); break;
        case Kind::edits:
            input.edits.resize(std::min(input.edits.size(), static_cast<std::size_t>(value)));
            break;
    }
}

std::vector<Channel> channels_in(const Clip& clip) {
    KeySet keys;
    std::set<std::string> axes;
    for (const Take& take : clip.takes) {
        keys |= take.input.keys;
        for (const Axis& axis : take.input.axes) {
            axes.insert(axis.name);
        }
    }
    std::vector<Channel> channels;
    for (const auto kind : {Channel::Kind::mouse_x, Channel::Kind::mouse_y, Channel::Kind::wheel,
                            Channel::Kind::edits}) {
        const Channel channel(kind);
        if (std::any_of(clip.takes.begin(), clip.takes.end(),
                        [&](const Take& take) { return channel.get(take.input) != 0; })) {
            channels.push_back(channel);
        }
    }
    for (const std::string& axis : axes) {
        channels.emplace_back(Channel::Kind::axis, axis);
    }
    for (std::size_t i = 0; i < Key::names.size(); ++i) {
        if (keys.contains(Key::at(i))) {
            channels.emplace_back(Key::at(i));
        }
    }
    return channels;
}

Clip slice(const Clip& clip, TickRange range) {
    Clip part{{}, clip.rate};
    append_range(part, clip, range);
    return part;
}

Clip splice(const Clip& clip, TickRange range, const Clip& part) {
    Clip whole{{}, clip.rate};
    whole.takes.reserve(clip.takes.size() + part.takes.size() + 1);
    append_range(whole, clip, {0, range.first});
    append_range(whole, part, {0, UINT64_MAX});
    append_range(whole, clip, {range.end, UINT64_MAX});
    return whole;
}

Clip transformed(const Clip& clip, const std::function<void(Input&)>& change) {
    Clip result{{}, clip.rate};
    for (Take take : clip.takes) {
        change(take.input);
        result.append(take.input, take.ticks);
    }
    return result;
}

}  // namespace ticktape
