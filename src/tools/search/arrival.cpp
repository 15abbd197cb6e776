#include "tools/search/arrival.hpp"

#include <algorithm>
#include <string_view>

#include <fmt/format.h>

#include "base/text.hpp"
#include "run/loop/subject.hpp"

namespace ticktape {
namespace {

bool has_name_ending(const Term& term, std::string_view end) {
    return (term.kind == Term::Kind::name && to_lower(term.text).ends_with(end)) ||
           std::ranges::any_of(term.arguments,
                               [&](const Term& part) { return has_name_ending(part, end); });
}

bool may_be_in_air(const Term& goal) {
    const bool is_only_height =
        has_name_ending(goal, ".y") && !has_name_ending(goal, ".x") && !has_name_ending(goal, ".z");
    return is_only_height || has_name_ending(goal, "grounded") ||
           has_name_ending(goal, "body_in_level");
}

}  // namespace

SearchRequest with_goal_on_ground(SearchRequest search, const Scenario& scenario) {
    if (!search.goal || !scenario.scene || scenario.plan.subject.command) {
        return search;
    }
    if (!has_invariant("*body_in_level", scenario, model_of(scenario, search.models))) {
        search.warn.allowing(scenario.allowed)
            .doubt(Doubt::odd_goal, search.goal->where(),
                   "the model has no body that the scene is known to stop, so a route may go "
                   "through walls; `act` needs --set body.collide=true");
    } else if (!may_be_in_air(search.goal->root())) {
        search.goal = Expression(fmt::format("({}) and body.grounded", search.goal->text()),
                                 search.goal->where());
    }
    return search;
}

void doubt_arrival(const Failure& arrival, const Expression& goal, const PlaceRules& rules,
                   const Warn& warn) {
    const bool is_of_other = !arrival.entity.empty() && !rules.player.empty() &&
                             arrival.entity != rules.player &&
                             !has_name_ending(goal.root(), "entity");
    if (is_of_other) {
        warn.doubt(Doubt::odd_goal, goal.where(),
                   fmt::format("it is {} that gets there, and the player seems to be {}; add "
                               "`and entity == \"NAME\"` to the goal",
                               quote(arrival.entity), quote(rules.player)));
    } else if (arrival.tick == 0) {
        warn.doubt(Doubt::odd_goal, goal.where(),
                   "the goal is already true at the start, so nothing had to be played");
    }
}

}  // namespace ticktape
