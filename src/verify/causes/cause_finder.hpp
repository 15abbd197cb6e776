// Naming the likely cause of a difference.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "verify/causes/hypothesis.hpp"
#include "verify/causes/same_rotation.hpp"

namespace ticktape {

/// Holds all the hypotheses, and believes the most specific one. It speaks of a later tick than the
/// first difference only after a cause that accounts for what came before.
class CauseFinder {
public:
    CauseFinder();

    /// Removes from `row` the mismatches that are one rotation in two forms.
    void see(RowPair& row);

    void see_lone(const RowPair& row, LoneRow lone);
    void end_tick(const Moment& moment, bool is_shared);
    [[nodiscard]] bool needs_equal_ticks() const;

    /// `ends_in_mid_line` says which traces lack their last line end.
    [[nodiscard]] std::vector<Cause> conclude(const Difference& difference,
                                              Both<bool> ends_in_mid_line) const;

private:
    [[nodiscard]] std::vector<Cause> explain_start(const Difference& difference) const;
    [[nodiscard]] std::vector<Cause> explain_lone_row(const Difference& difference) const;
    [[nodiscard]] std::vector<Cause> explain_values(const Difference& difference) const;
    [[nodiscard]] std::string values_follow(const Difference& difference) const;

    SameRotationFinder rotations_;
    std::unique_ptr<Hypothesis> shift_;  ///< A shift accounts for differences of every kind.
    std::vector<std::unique_ptr<Hypothesis>> of_values_;  ///< The most specific first.
    std::unique_ptr<Hypothesis> nan_;  ///< A NaN is worth naming beside any other cause.
    std::unique_ptr<Hypothesis> shifted_ids_;
    std::unique_ptr<Hypothesis> unnamed_entities_;  ///< A hint, beside any other cause.
    std::vector<Hypothesis*> open_;                 ///< The hypotheses that want more rows.

    Moment last_shared_;
    std::optional<RowKey> first_digest_;  ///< The first row in which a digest differs.
    std::optional<RowKey> first_value_;   ///< The first in which a value does, rotations aside.
    bool has_lone_event_ = false;
};

}  // namespace ticktape
