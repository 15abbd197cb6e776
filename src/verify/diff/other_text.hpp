// Comparing the text of two logs that is neither a cell nor decoration.
#pragma once

#include <optional>

#include "verify/diff/difference.hpp"
#include "verify/diff/pairing.hpp"

namespace ticktape {

/// Such text may be a game's state or mere chatter, so a difference in it is a doubt.
class OtherTextComparer {
public:
    /// `traces` must outlive the comparer, and have been opened.
    explicit OtherTextComparer(const Both<TickReader>& traces);

    /// A tick that both traces have.
    void see(const Both<TickRows>& ticks) {
        if (!first_ && (ticks[0].has_other_text() || ticks[1].has_other_text())) {
            compare(ticks);
        }
    }

    [[nodiscard]] bool has_compared_text() const { return has_seen_text_ && !lone_log_; }

    /// Adds the doubt, unless cells differ before the text does. `difference` is otherwise whole.
    void hand_over(Difference& difference) const;

private:
    struct FirstText {
        Moment moment;
        Both<std::optional<OtherLine>> lines;
    };

    void compare(const Both<TickRows>& ticks);
    static std::optional<FirstText> first_difference(const Both<std::vector<OtherLine>>& lines,
                                                     const Moment& moment);

    const Both<TickReader>& traces_;
    /// The side of a log, if the other has no place for text.
    std::optional<std::size_t> lone_log_;
    bool are_logs_;
    bool has_seen_text_ = false;
    std::optional<FirstText> first_;
};

}  // namespace ticktape
