#include "run/criteria/lasting_doubts.hpp"

#include <algorithm>

namespace ticktape {
namespace {

bool may_be_of_one_run(const Warning& warning) {
    const std::optional<Doubt> doubt = warning.doubt;
    return (doubt == Doubt::unread_input && !warning.is_of_end) ||
           doubt == Doubt::unread_parameter || doubt == Doubt::unseen_name ||
           doubt == Doubt::missing_column;
}

}  // namespace

void LastingDoubts::add(std::span<const Warning> warnings, const std::set<std::string>* played) {
    const auto is_of_control = [&](const Warning& warning) {
        return played != nullptr && !warning.control.empty();
    };
    std::erase_if(lasting_, [&](const Warning& doubt) {
        const bool could_recur = !is_of_control(doubt) || played->contains(doubt.control);
        return could_recur && std::ranges::count(warnings, doubt.message, &Warning::message) == 0;
    });
    for (const Warning& warning : warnings) {
        if (!may_be_of_one_run(warning)) {
            // Later runs would say the same in other words.
            const bool is_new = warning.doubt && raised_.insert(*warning.doubt).second;
            if (is_new || runs_ == 0) {
                warn_(warning);
            }
        } else if (is_of_control(warning) ? !played_.contains(warning.control) : runs_ == 0) {
            lasting_.push_back(warning);
        }
    }
    if (played != nullptr) {
        played_.insert(played->begin(), played->end());
    }
    ++runs_;
}

void LastingDoubts::report() const {
    std::ranges::for_each(lasting_, warn_);
}

}  // namespace ticktape
