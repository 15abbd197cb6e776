#include "run/loop/input_history.hpp"

#include "input/terms.hpp"
#include "sim/model/state_hash.hpp"

namespace ticktape {
namespace {

/// 0 for no input.
Digest digest_of_input(const Input& input) {
    if (input.idle()) {
        return {};
    }
    Digest digest = digest_of(key_names(input.keys));
    const auto add = [&digest](const Value& value) {
        digest = extend_chain(digest, Digest{canonical_bits(value)});
    };
    add(input.mouse_dx);
    add(input.mouse_dy);
    add(input.wheel);
    for (const Axis& axis : input.axes) {
        add(digest_of(axis.name));
        add(axis.value);
    }
    for (const CellEdit& edit : input.edits) {
        add(edit.position.x);
        add(edit.position.y);
        add(static_cast<std::uint64_t>(edit.cell));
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
