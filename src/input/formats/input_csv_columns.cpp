#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "input/formats/input_csv.hpp"
#include "input/terms.hpp"

namespace ticktape {

InputColumn input_column_named(std::string_view header) {
    std::string_view name = without_first_player(header);
    const std::uint32_t player = take_further_player(name);
    for (const auto& [prefix, role] :
         {std::pair{axis_prefix, InputRole::axis}, {action_prefix, InputRole::action}}) {
        if (starts_with_ignoring_case(name, prefix) && name.size() > prefix.size()) {
            return {role, player, name.substr(prefix.size())};
        }
    }
    const auto found = std::ranges::find(input_role_names, plain_column_name(name));
    if (found == input_role_names.end()) {
        return {};
    }
    const auto role = static_cast<InputRole>(found - input_role_names.begin());
    const bool belongs_to_nobody = role == InputRole::tick || role == InputRole::edits;
    if (belongs_to_nobody && name.size() < header.size()) {
        return {};
    }
    return {role, player};
}

std::string plain_column_name(std::string_view header) {
    std::string name = to_lower(header);
    std::ranges::replace_if(
        name, [](char c) { return c == ' ' || c == '-'; }, '_');
    return name;
}

bool is_input_column(std::string_view name) {
    return input_column_named(name).role != InputRole::ignored;
}

}  // namespace ticktape
