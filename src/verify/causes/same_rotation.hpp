// Causes that are one rotation in two forms: angles a turn apart, and q against -q.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "verify/diff/difference.hpp"
#include "verify/diff/row_pair.hpp"

namespace ticktape {

/// Such errors are the largest of their tick and mean nothing, so they are taken out of the rows
/// before any hypothesis sees those. That ends for a column once it has a real error.
class SameRotationFinder {
public:
    /// Removes the mismatches that it can account for.
    void explain(RowPair& row);

    /// Each cause has the place at which it sets in.
    void conclude(const Difference& difference, std::vector<Cause>& causes) const;

private:
    struct Angle {
        std::string name;
        bool is_refuted = false;
        std::optional<RowKey> first{};
        bool is_in_degrees = false;
        double first_value = 0;
        bool has_varied = false;  ///< One coincidence may last, but it stays the same.
    };

    struct Quaternion {
        Quadruple columns;
        std::string glob;
        bool is_refuted = false;
        std::optional<RowKey> first{};
    };

    void follow(std::span<const ColumnPair> pairs);
    static void explain_quaternion(RowPair& row, Quaternion& quaternion);
    bool explains_angle(const RowPair& row, const Mismatch& cell);

    std::vector<Angle> angles_;  ///< For each column.
    std::vector<Quaternion> quaternions_;
};

}  // namespace ticktape
