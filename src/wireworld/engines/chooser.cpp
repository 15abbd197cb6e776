#include "wireworld/engines/chooser.hpp"

#include <algorithm>

namespace ticktape {
namespace {

/// A run that stepping could never finish is lent only so much at a time, since it may repeat.
constexpr double longest_foresight = 10;

/// The share of the outlook that a method may lose while there is hope for it.
constexpr double hopeful_share = 0.1;

/// There is hope for streaming at up to this many times the leader's price.
constexpr double hopeful_price_ratio = 6;

/// The share of the outlook that any method may lose, so that it is tried again in a long run.
constexpr double small_share = 0.02;

/// Streaming shows within a few times its entry price whether it will pay. It may lose that many
/// times the price, but no more than this share of the outlook.
constexpr double stream_entries = 3;
constexpr double stream_share = 0.3;

/// Before streaming is tried, the run must have lasted this many times its entry price. A soup soon
/// settles and repeats, which the other methods notice for less.
constexpr double stream_wait = 0.25;
constexpr double stream_wait_in_soup = 8;

/// Past gains must not pay for long losses after the circuit has changed its ways.
constexpr double most_savings = 1;

/// A price goes by about this share of a method's time so far.
constexpr double recent_share = 0.125;

}  // namespace

double Chooser::Account::price() const {
    return recent_generations > 0 ? recent_seconds / recent_generations : Prospects::never;
}

void Chooser::Account::add(double generations, double more_seconds, double rival_price) {
    seconds += more_seconds;
    turn += more_seconds;
    const double kept =
        seconds > 0 ? std::max(0.0, 1 - more_seconds / (recent_share * seconds)) : 0;
    recent_seconds = kept * recent_seconds + more_seconds;
    recent_generations = kept * recent_generations + generations;
    balance = std::min(balance + generations * rival_price - more_seconds, most_savings);
}

Method Chooser::choose(const Prospects& prospects) {
    const Method leading = leader(prospects);
    Method chosen = leading;
    if (leading != Method::stream && tries_stream(leading, prospects)) {
        // The loan goes by the price of stepping, and a try that is cut short is wasted.
        const bool waits = running_ == Method::step && prospects.step_price_is_low;
        chosen = waits ? Method::step : Method::stream;
    } else if (leading != Method::leap && tries_leap(leading, prospects)) {
        chosen = Method::leap;
    }

    if (chosen != running_ && running_ != Method::step) {
        account(running_).balance = std::min(account(running_).balance, 0.0);
    }
    if (chosen != running_ && chosen != Method::step) {
        account(chosen).turn = 0;
    }
    running_ = chosen;
    const Account& rival = chosen == Method::leap ? stream_ : leap_;
    rival_price_ = std::min(prospects.step_price, rival.price());
    return chosen;
}

void Chooser::record(std::uint64_t generations, double seconds) {
    elapsed_ += seconds;
    if (running_ != Method::step) {
        account(running_).add(static_cast<double>(generations), seconds, rival_price_);
    }
}

Method Chooser::leader(const Prospects& prospects) const {
    const double leap = prospects.leap_entry < Prospects::never ? leap_.price() : Prospects::never;
    const double stream =
        prospects.stream_entry < Prospects::never ? stream_.price() : Prospects::never;
    if (prospects.step_price <= std::min(leap, stream)) {
        return Method::step;
    }
    return leap < stream ? Method::leap : Method::stream;
}

/// How long the whole run is taken to be. A leader that learns may be through far sooner than its
/// price says.
double Chooser::outlook(Method leader, const Prospects& prospects) const {
    if (leader == Method::step) {
        // What one method has lost must not swell the other's loan.
        const double lost = -std::min(leap_.balance, 0.0) - std::min(stream_.balance, 0.0);
        return elapsed_ - lost +
               std::min(prospects.generations * prospects.step_price, longest_foresight);
    }
    return elapsed_ + std::min(prospects.generations * account(leader).price(), elapsed_);
}

bool Chooser::tries_stream(Method leader, const Prospects& prospects) const {
    const double entry = prospects.stream_entry;
    const double seconds = outlook(leader, prospects);
    const double leading_price = leader == Method::step ? prospects.step_price : leap_.price();
    const bool has_hope = stream_.price() < hopeful_price_ratio * leading_price;
    const double loan = (has_hope ? hopeful_share : small_share) * seconds +
                        std::min(stream_share * seconds, stream_entries * entry);
    const double wait = entry * (prospects.is_soup ? stream_wait_in_soup : stream_wait);
    // Learning costs at least as much again as entering.
    return (elapsed_ >= wait || running_ == Method::stream) &&
           can_afford(Method::stream, loan, 2 * entry);
}

bool Chooser::tries_leap(Method leader, const Prospects& prospects) const {
    const double share = leader == Method::step ? hopeful_share : small_share;
    return can_afford(Method::leap, share * outlook(leader, prospects), prospects.leap_entry);
}

/// Each try must be able to last twice as long as the one before, so that there are few.
bool Chooser::can_afford(Method method, double loan, double entry) const {
    if (entry == Prospects::never) {
        return false;
    }
    const Account& own = account(method);
    const double needed = method == running_ ? 0 : std::max(entry, 2 * own.turn);
    return loan + own.balance > needed;
}

}  // namespace ticktape
