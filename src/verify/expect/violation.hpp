// How a run broke an expectation.

#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <ticktape/error.hpp>

namespace ticktape {

enum class ViolationKind : std::uint8_t {
    wrong_value,
    unreached,  ///< The run ended too soon.
    untested,   ///< No tick that it covers had a value to judge.
};

/// The first tick at which one expectation is broken.
struct Violation {
    ViolationKind kind = ViolationKind::wrong_value;
    Location where;
    std::string expectation;  ///< Its number, or the key of a replay that asks for it.
    std::string column;       ///< Or a rule's text.
    std::uint64_t tick = 0;
    std::string wanted;
    std::string actual;    ///< Only for a wrong value.
    std::string entity{};  ///< If it is about one.
    bool is_of_rule = false;
    std::vector<std::pair<std::string, std::string>> parts{};  ///< Of a rule, with their values.
    std::optional<Error> error{};                              ///< If that is why it is untested.
};

/// One line, without a line end.
std::string describe(const Violation& violation);

}  // namespace ticktape
