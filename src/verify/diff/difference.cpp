#include "verify/diff/difference.hpp"

#include <fmt/format.h>

#include "base/text.hpp"

namespace ticktape {

std::string Difference::when(const Moment& moment) const {
    return fmt::format("{} {}", key_name, moment.text());
}

std::string Difference::where(const RowKey& key) const {
    std::string text = when(key.moment);
    if (!key.entity.empty()) {
        text += ", entity " + printable(key.entity);
    }
    return key.repeat > 0 ? fmt::format("{}, in its row {}", text, key.repeat + 1) : text;
}

std::vector<std::string> first_entities_to_part(const Difference& difference, std::size_t count) {
    std::vector<std::string> entities;
    for (const Parting& parting : difference.partings) {
        if (entities.size() < count && !parting.key.entity.empty()) {
            entities.push_back(parting.key.entity);
        }
    }
    return entities;
}

std::vector<Milestone> milestones_of(const Difference& difference) {
    std::vector<Milestone> milestones;
    const auto add = [&](const std::string& what, const RowKey& key) {
        if (const std::optional<double> position = key.moment.position()) {
            milestones.push_back({what + difference.where(key), *position, key.entity});
        }
    };
    if (!difference.partings.empty()) {
        add("First difference: ", difference.partings.front().key);
    }
    for (const Cause& cause : difference.causes) {
        if (cause.at && cause.kind == CauseKind::nan) {
            add("NaN: ", *cause.at);
        } else if (cause.at && cause.kind == CauseKind::divergence) {
            add("Divergence: ", *cause.at);
        }
    }
    return milestones;
}

}  // namespace ticktape
