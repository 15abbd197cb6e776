#include "verify/expect/violation.hpp"

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

std::string describe_rule(const Violation& violation) {
    if (violation.kind == ViolationKind::untested) {
        return fmt::format("{}: the rule was never put to the test, since {}", violation.column,
                           violation.actual);
    }
    const std::string entity =
        violation.entity.empty() ? "" : ", entity " + printable(violation.entity);
    return fmt::format("tick {}{}: wanted {}, but {}", violation.tick, entity, violation.wanted,
                       violation.actual);
}

std::string without_place(const Violation& violation) {
    if (violation.is_of_rule && violation.kind != ViolationKind::unreached) {
        return describe_rule(violation);
    }
    const std::string entity =
        violation.entity.empty() ? "" : "entity " + printable(violation.entity) + ", ";
    const std::string column = entity + printable(violation.column);
    if (violation.kind == ViolationKind::unreached) {
        return fmt::format("{}: wanted {}, but it ends at tick {}", column, violation.wanted,
                           violation.tick);
    }
    if (violation.kind == ViolationKind::untested) {
        return fmt::format("{}: wanted {}, but the ticks that are covered have none", column,
                           violation.wanted);
    }
    return fmt::format("tick {}, {}: wanted {}, actual {}", violation.tick, column,
                       violation.wanted, violation.actual);
}

}  // namespace

std::string describe(const Violation& violation) {
    return located_message(violation.where, without_place(violation));
}

}  // namespace ticktape
