#include "base/warn_once.hpp"

#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <utility>

namespace ticktape {

Warn once_each(Warn warn) {
    struct Given {
        std::mutex mutex;
        std::set<std::string> messages;
    };
    return [warn = std::move(warn), given = std::make_shared<Given>()](const Location& where,
                                                                       std::string_view message) {
        const std::scoped_lock lock(given->mutex);
        if (given->messages.insert(located_message(where, message)).second) {
            warn(where, message);
        }
    };
}

}  // namespace ticktape
