// Which method should compute a grid next, going by the work that each has done. The chooser sees
// only numbers, and never a grid.
#pragma once

#include <array>
#include <cstdint>
#include <limits>

namespace ticktape {

enum class Method : std::uint8_t { leap, stream, step };

/// What is known about the rest of a run. Costs are in units of Work.
struct Prospects {
    static constexpr double never = std::numeric_limits<double>::infinity();

    double generations = 0;  ///< How many are likely still to come.
    double step_price = 0;   ///< What it costs to step one generation.

    // What it costs to start each method, or `never` if it cannot be used now.
    double leap_entry = never;
    double stream_entry = never;

    double stream_wait = 0;  ///< What the run must have cost before streaming is tried.
};

/// Stepping has a steady price. Leaping and streaming start out expensive, and may or may not
/// become a thousand times cheaper. So the method with the lowest recent price leads, and another
/// is tried until it has lost its allowance against the leader.
class Chooser {
public:
    Method choose(const Prospects& prospects);

    /// Tells the chooser how the chosen method has done.
    void record(std::uint64_t generations, double work);

private:
    struct Record {
        double work = 0;  ///< All that the method has done.
        double recent_work = 0;
        double recent_generations = 0;
        double loss = 0;  ///< How much more it has cost than the best other method would have.
    };

    [[nodiscard]] double price(Method method, const Prospects& prospects) const;
    [[nodiscard]] bool is_tried(Method method, Method leader, const Prospects& prospects) const;

    std::array<Record, 2> records_;  ///< Of leaping and of streaming.
    Method running_ = Method::step;
    double rival_price_ = 0;  ///< The lowest price among the methods that are not running.
    double spent_ = 0;
};

}  // namespace ticktape
