// Holding a run to its expectations.
#pragma once

#include <ticktape/model/model.hpp>

#include "table/watcher.hpp"
#include "verify/expect/expectation.hpp"

namespace ticktape {

/// The first tick at which one expectation is broken.
struct Violation {
    Location where;
    std::size_t expectation = 0;  ///< Its index.
    std::string column;
    std::uint64_t tick = 0;
    std::string wanted;
    std::string actual;  ///< Empty if the run did not get that far.
};

/// One line, without a line end.
std::string describe(const Violation& violation);

/// Gives the columns that a list of names or globs selects. Throws Error if there is none.
using ColumnLookup = std::function<std::vector<Column>(std::string_view list)>;

/// Sees every tick that an expectation covers, whether or not the trace has a row for it.
class Verifier final : public Watcher {
public:
    /// Throws Error if an expectation makes no sense for its columns.
    Verifier(std::span<const Expectation> expectations, const ColumnLookup& lookup);
    ~Verifier() override;

    [[nodiscard]] std::uint64_t next_tick(std::uint64_t tick) const override;
    void see(std::uint64_t tick) override;

    /// Whether it has to see tick 0.
    [[nodiscard]] bool covers_start() const;

    [[nodiscard]] bool reads(std::string_view column) const;

    /// Call with the state at the run's last tick. Ticks that never came break their expectations.
    void finish(std::uint64_t last_tick);

    /// In the order in which they happened.
    [[nodiscard]] const std::vector<Violation>& violations() const { return violations_; }

private:
    class Demand;

    void record(std::optional<Violation> violation);

    std::vector<Demand> demands_;
    std::vector<bool> broken_;  ///< For each expectation.
    std::vector<Violation> violations_;
};

}  // namespace ticktape
