// Two traces and the error between them, reduced to charts while they are compared once more.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "verify/diff/diff.hpp"
#include "view/overlay.hpp"

namespace ticktape {

class DiffPicture final : public DiffObserver {
public:
    /// `difference` tells which columns and entities are worth drawing. It must outlive the
    /// picture.
    explicit DiffPicture(const Difference& difference);

    void start() override;
    void see(const RowPair& row, Both<bool> present) override;

    /// The error against time, both traces' paths, and the columns that differ first. `scene` may
    /// be null.
    [[nodiscard]] std::string svg(const Scene* scene) const;

private:
    void follow(std::span<const ColumnPair> pairs);
    void note_place(const RowPair& row, const ReducedTrace::ReadCell& read);

    const Difference& difference_;
    ChartPlan plan_;
    std::vector<std::optional<std::size_t>> pair_of_;  ///< For each of the plan's columns.
    std::size_t known_pairs_ = 0;
    std::vector<ReducedTrace> traces_;
    ReducedLine errors_;
    std::optional<Sample> error_;  ///< Of the last tick, which may have more rows.
    std::uint64_t rows_ = 0;
    std::optional<Sample> parting_;  ///< Where on a path the first difference is.
};

}  // namespace ticktape
