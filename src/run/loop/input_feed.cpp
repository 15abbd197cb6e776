#include "run/loop/input_feed.hpp"

#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "base/value.hpp"
#include "input/channel.hpp"
#include "input/terms.hpp"
#include "sim/model/state_hash.hpp"
#include "table/watcher.hpp"

namespace ticktape {
namespace {

/// 0 for no input.
Digest digest_of_input(const Input& input) {
    if (input.idle() && !input.dt) {
        return {};
    }
    Digest digest = digest_of(key_names(input.keys));
    const auto add = [&digest](const Value& value) {
        digest = extend_chain(digest, Digest{canonical_bits(value)});
    };
    add(input.mouse_dx);
    add(input.mouse_dy);
    add(input.wheel);
    for (const Axis& axis : axes_of_all(input)) {
        add(digest_of(axis.name));
        add(axis.value);
    }
    for (const CellEdit& edit : input.edits) {
        add(edit.position.x);
        add(edit.position.y);
        add(static_cast<std::uint64_t>(edit.cell));
    }
    // Stored snapshots have the digest of the above, so what follows adds to it only if it is
    // there.
    for (const Channel& channel : channels_of(input)) {
        const bool is_further = channel.player() > 1 && channel.kind() != Channel::Kind::axis;
        if (is_further || channel.kind() == Channel::Kind::action) {
            add(digest_of(channel.control_name()));
            add(static_cast<std::uint64_t>(channel.kind()));
            add(channel.get(input));
        }
    }
    if (input.dt) {
        add(*input.dt);
    }
    return digest;
}

}  // namespace

bool InputFeed::fetch() {
    assert(ticks_left_ == 0);
    is_fresh_ = true;
    ticks_left_ = recording_ ? recording_->next(input_) : 0;
    if (ticks_left_ > 0) {
        usage_.see(input_);
        return true;
    }
    recording_.reset();
    input_.clear();
    ticks_left_ = forever;
    return false;
}

void InputUsage::await(const Channel& channel) {
    const bool has_free_name = !channel.name().empty();
    if (has_free_name && !is_listed(channel.control_name()) &&
        std::ranges::count(awaited_, channel) == 0) {
        awaited_.push_back(channel);
    }
}

std::string InputUsage::unused_input_warning() const {
    if (settled_ || unused_.empty()) {
        return "";
    }
    return fmt::format(
        "the model {} uses none of the recorded input ({}); `models {}` lists its controls, and "
        "--remap FROM=TO renames them",
        model_.name, printable(fmt::format("{}", fmt::join(unused_, " "))), model_.name);
}

std::string InputUsage::absent_control_warning() const {
    if (awaited_.empty()) {
        return "";
    }
    std::vector<std::string> names;
    names.reserve(awaited_.size());
    for (const Channel& channel : awaited_) {
        names.push_back(printable(channel.control_name()));
    }
    return fmt::format("an expression reads {}, which the input never has; check the spelling",
                       fmt::join(names, " and "));
}

bool InputUsage::is_listed(std::string_view name) const {
    return std::ranges::any_of(model_.controls, [&](const Control& control) {
        return std::ranges::any_of(words(control.inputs), [&](std::string_view listed) {
            return equal_ignoring_case(listed, name);
        });
    });
}

void InputUsage::note(const Input& input) {
    constexpr std::size_t most_unused = 32;
    // A model that lists no controls may still have some.
    settled_ = !input.edits.empty() || model_.controls.empty();
    for (const Channel& channel : channels_of(input)) {
        if (channel.kind() == Channel::Kind::edits) {
            continue;
        }
        const std::string name = channel.control_name();
        settled_ = settled_ || is_listed(name);
        if (unused_.size() < most_unused && std::ranges::count(unused_, name) == 0) {
            unused_.push_back(name);
        }
    }
}

void add_to_history(InputHistory& history, const Input& input, std::uint64_t tick) {
    if (const Digest latest = digest_of_input(input); latest != history.latest) {
        history = {extend_chain(extend_chain(history.changes, Digest{tick}), latest), latest};
    }
}

}  // namespace ticktape
