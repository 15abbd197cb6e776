// Counting what a reader or writer has to leave out.
#pragma once

#include <map>

#include <ticktape/error.hpp>

#include "base/text.hpp"

namespace ticktape {

class Losses {
public:
    /// Counts one `noun`, such as an event, `of` something. Both must be literals.
    void count(std::string_view noun, std::string_view of) { ++counts_[{of, noun}]; }

    /// One warning for each kind, and none the next time.
    void report(const Location& where, const Warn& warn) {
        for (const auto& [kind, count] : counts_) {
            warn(where, "dropped " + count_of(count, kind.second).append(" ").append(kind.first));
        }
        counts_.clear();
    }

private:
    std::map<std::pair<std::string_view, std::string_view>, std::uint64_t> counts_;
};

}  // namespace ticktape
