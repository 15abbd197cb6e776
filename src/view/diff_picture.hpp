// Two traces and the error between them, reduced to charts while they are compared.
#pragma once

#include "verify/diff/diff.hpp"
#include "view/reduced_trace.hpp"

namespace ticktape {

class DiffPicture final : public DiffObserver {
public:
    void start(std::span<const ColumnPair> pairs) override;
    void see(const RowPair& row, const RowKey& key, Both<bool> present) override;

    /// The error against time, both traces' paths, and the columns that differ first. `scene` may
    /// be null.
    [[nodiscard]] std::string svg(const Difference& difference, const Shapes* scene) const;

private:
    std::vector<ReducedTrace> traces_;
    ReducedLine error_;
    std::uint64_t rows_ = 0;
    std::optional<Sample> parting_;  ///< Where on its first path the first trace is left.
};

}  // namespace ticktape
