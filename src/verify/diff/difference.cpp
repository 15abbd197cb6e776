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

}  // namespace ticktape
