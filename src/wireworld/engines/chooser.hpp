// Which method should compute a grid next, going by what each has cost. The chooser sees only
// numbers, and never a grid.
#pragma once

#include <cstdint>
#include <limits>

namespace ticktape {

enum class Method : std::uint8_t { step, leap, stream };

/// What is known about the rest of a run. All times are in seconds.
struct Prospects {
    double generations = 0;  ///< How many are likely still to come.
    double step_price = 0;   ///< What it costs to step one generation.
    double leap_entry = 0;   ///< What it costs to start leaping, or `never`.
    double stream_entry = 0;
    bool is_soup = false;  ///< Whether the grid looks more like noise than like a circuit.
    bool step_price_is_low = false;  ///< Whether `step_price` lags behind what was measured.

    static constexpr double never = std::numeric_limits<double>::infinity();
};

/// Stepping has a steady price. Leaping and streaming start out expensive, and may or may not
/// become a thousand times cheaper. So the method with the lowest recent price leads, and the
/// others are lent a share of the time that the leader would take. A method runs until it leads or
/// has lost its loan.
class Chooser {
public:
    Method choose(const Prospects& prospects);

    /// Tells the chooser how the chosen method has done.
    void record(std::uint64_t generations, double seconds);

private:
    struct Account {
        /// The recent seconds for a generation; `never` before the first generation.
        [[nodiscard]] double price() const;
        void add(double generations, double seconds, double rival_price);

        double seconds = 0;  ///< All the time that the method has run.
        double recent_seconds = 0;
        double recent_generations = 0;
        double balance = 0;  ///< Seconds saved, less seconds lost.
        double turn = 0;     ///< Seconds since the method last took over.
    };

    [[nodiscard]] Method leader(const Prospects& prospects) const;
    [[nodiscard]] double outlook(Method leader, const Prospects& prospects) const;
    [[nodiscard]] bool tries_stream(Method leader, const Prospects& prospects) const;
    [[nodiscard]] bool tries_leap(Method leader, const Prospects& prospects) const;
    [[nodiscard]] bool can_afford(Method method, double loan, double entry) const;
    [[nodiscard]] const Account& account(Method method) const {
        return method == Method::leap ? leap_ : stream_;
    }
    [[nodiscard]] Account& account(Method method) {
        return method == Method::leap ? leap_ : stream_;
    }

    Method running_ = Method::step;
    double rival_price_ = 0;  ///< The lowest price among the methods that are not running.
    double elapsed_ = 0;
    Account leap_;
    Account stream_;
};

}  // namespace ticktape
