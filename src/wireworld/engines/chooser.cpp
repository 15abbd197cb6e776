#include "wireworld/engines/chooser.hpp"

#include <algorithm>
#include <cmath>

namespace ticktape {
namespace {

/// A price goes by about this share of the work that a method has done.
constexpr double recent_share = 0.125;

/// The share of a run that any method may lose, so that it is tried again in a long run.
constexpr double small_share = 0.02;

/// After this many times its entry price, a method shows whether there is hope for it.
constexpr double entries_to_show = 2.5;

/// There is none for a method that then still costs this many times as much as the leader.
constexpr double hopeless_price_ratio = 50;

/// The rest of a run is taken to cost no more than this, since the grid may repeat at any time.
constexpr double longest_foresight = 1e10;

std::size_t index_of(Method method) {
    return static_cast<std::size_t>(method);
}

double entry_of(Method method, const Prospects& prospects) {
    return method == Method::leap ? prospects.leap_entry : prospects.stream_entry;
}

}  // namespace

Method Chooser::choose(const Prospects& prospects) {
    const auto price_of = [&](Method method) { return price(method, prospects); };
    const Method leader =
        std::ranges::min({Method::step, Method::stream, Method::leap}, {}, price_of);
    if (spent_ >= prospects.stream_wait && is_tried(Method::stream, leader, prospects)) {
        running_ = Method::stream;
    } else if (is_tried(Method::leap, leader, prospects)) {
        running_ = Method::leap;
    } else {
        running_ = leader;
    }
    const Method other = running_ == Method::leap ? Method::stream : Method::leap;
    rival_price_ = std::min(prospects.step_price, price_of(other));
    return running_;
}

void Chooser::record(std::uint64_t generations, double work) {
    spent_ += work;
    if (running_ == Method::step) {
        return;
    }
    Record& own = records_[index_of(running_)];
    own.work += work;
    const double kept = std::max(0.0, 1 - work / (recent_share * own.work + 1));
    own.recent_work = kept * own.recent_work + work;
    own.recent_generations = kept * own.recent_generations + static_cast<double>(generations);
    // Gains repay losses, but are not saved up: the circuit may change its ways.
    own.loss = std::max(0.0, own.loss + work - static_cast<double>(generations) * rival_price_);
}

/// What a generation has cost of late; `never` for a method that is untried or cannot be used.
double Chooser::price(Method method, const Prospects& prospects) const {
    if (method == Method::step) {
        return prospects.step_price;
    }
    const Record& own = records_[index_of(method)];
    if (own.recent_generations == 0 || entry_of(method, prospects) == Prospects::never) {
        return Prospects::never;
    }
    return own.recent_work / own.recent_generations;
}

/// The entry price shows how much there is to learn, and the length of the run how much there is to
/// win. A method may lose their geometric mean, which is a smaller share the longer the run is.
bool Chooser::is_tried(Method method, Method leader, const Prospects& prospects) const {
    const double entry = entry_of(method, prospects);
    if (method == leader || entry == Prospects::never) {
        return false;
    }
    // A leader that learns may be through far sooner than its price says.
    const double most_to_come = leader == Method::step ? longest_foresight : spent_;
    const double run =
        spent_ + std::min(prospects.generations * price(leader, prospects), most_to_come);
    const Record& own = records_[index_of(method)];
    const bool is_far_behind =
        own.work > entries_to_show * entry &&
        price(method, prospects) > hopeless_price_ratio * price(leader, prospects);
    // Where streaming pays at all, leaping seldom beats it.
    const bool has_hope = !is_far_behind && leader != Method::stream;
    const double allowance = small_share * run + (has_hope ? std::sqrt(entry * run) : 0);

    // A new try must be able to show something, and to lose as much again as the earlier ones.
    const double needed = method == running_ ? 0 : std::max(entries_to_show * entry, own.loss);
    return own.loss + needed < allowance;
}

}  // namespace ticktape
