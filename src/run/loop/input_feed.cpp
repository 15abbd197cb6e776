#include "run/loop/input_feed.hpp"

#include <algorithm>
#include <iterator>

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

void report_unread(const UnreadInput& input, const Location& where, const Warn& warn) {
    const bool reads_any = input.unread.size() < input.played.size();
    const bool reads_button = std::ranges::count_if(input.unread, &Channel::is_button) <
                              std::ranges::count_if(input.played, &Channel::is_button);
    std::set<std::string> strays;
    for (const Channel& channel : input.unread) {
        const std::string name = channel.control_name();
        if (input.is_from_devices && channel.name().empty() &&
            (channel.is_button() ? reads_button : reads_any)) {
            strays.insert(name);
            continue;
        }
        warn(
            {where,
             fmt::format("{} never reads {}; {}", input.reader, quote(name), input.remedy(channel)),
             Doubt::unread_input, name});
    }
    if (!strays.empty()) {
        warn(where, fmt::format("{} never reads some of the recorded input: {}", input.reader,
                                fmt::join(strays, " ")));
    }
}

void InputUsage::await(const Channel& channel) {
    const bool has_free_name = !channel.name().empty();
    if ((has_free_name || model_) && !is_listed(channel)) {
        awaited_.insert(channel);
    }
}

void InputUsage::report(const Location& where, const Warn& warn) const {
    for (const Channel& channel : awaited_) {
        if (channel.get(played_) == 0) {
            warn.doubt(Doubt::unseen_name, where,
                       fmt::format("an expression reads {}, which the input never has; check the "
                                   "spelling",
                                   quote(channel.control_name())));
        }
    }
    UnreadInput input{channels_of(played_), {}, is_from_devices_, {}, {}};
    std::ranges::copy_if(input.played, std::back_inserter(input.unread),
                         [this](const Channel& channel) { return !is_listed(channel); });
    if (!input.unread.empty() && model_) {
        input.reader = fmt::format("the model {}", model_->name);
        input.remedy = [this](const Channel& /*channel*/) {
            return fmt::format("`models {}` lists its controls, and --remap FROM=TO renames one",
                               model_->name);
        };
        report_unread(input, where, warn);
    }
}

bool InputUsage::is_listed(const Channel& channel) const {
    const std::string name = channel.control_name();
    return model_ && std::ranges::any_of(model_->controls, [&](const Control& control) {
               for (std::string_view rest = control.inputs; !rest.empty();) {
                   if (equal_ignoring_case(take_word(rest), name)) {
                       return true;
                   }
               }
               return false;
           });
}

void add_to_history(InputHistory& history, const Input& input, std::uint64_t tick) {
    if (const Digest latest = digest_of_input(input); latest != history.latest) {
        history = {extend_chain(extend_chain(history.changes, Digest{tick}), latest), latest};
    }
}

}  // namespace ticktape
