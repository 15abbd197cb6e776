#include "table/table_options.hpp"

#include <algorithm>

#include <ticktape/error.hpp>

#include "base/text.hpp"

namespace ticktape {

Repeats read_repeat_rule(std::string_view text) {
    if (equal_ignoring_case(text, "last")) {
        return Repeats::last;
    }
    if (equal_ignoring_case(text, "in-order") || equal_ignoring_case(text, "in_order")) {
        return Repeats::in_order;
    }
    throw Error("repeats cannot be taken as " + quote(text),
                "write 'last' for a log with rollbacks, or 'in-order' to pair them up");
}

bool TableOptions::is_called(std::string_view column, std::string_view wanted) const {
    const auto are_these = [&](std::string_view a, std::string_view b) {
        return equal_ignoring_case(a, column) && equal_ignoring_case(b, wanted);
    };
    return equal_ignoring_case(column, wanted) ||
           std::ranges::any_of(renames, [&](const Rename& rename) {
               return are_these(rename.from, rename.to) || are_these(rename.to, rename.from);
           });
}

std::string TableOptions::key_name() const {
    if (by_row) {
        return "row";
    }
    return has_header ? printable(key.front()) : "key";
}

std::vector<std::string> read_key_list(std::string_view text) {
    const std::vector<std::string_view> names = split(text, ',');
    if (names.empty() || std::ranges::count(names, "") > 0) {
        throw Error("a name is empty", "name the columns that tell rows apart");
    }
    return {names.begin(), names.end()};
}

}  // namespace ticktape
