#include "run/loop/input_history.hpp"

#include "base/value.hpp"
#include "input/channel.hpp"
#include "input/terms.hpp"
#include "sim/model/state_hash.hpp"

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

void add_to_history(InputHistory& history, const Input& input, std::uint64_t tick) {
    if (const Digest latest = digest_of_input(input); latest != history.latest) {
        history = {extend_chain(extend_chain(history.changes, Digest{tick}), latest), latest};
    }
}

}  // namespace ticktape
