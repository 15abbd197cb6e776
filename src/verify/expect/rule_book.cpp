#include "verify/expect/rule_book.hpp"

#include <algorithm>

namespace ticktape {
namespace {

/// Enough to make a step's own cost small, and few enough for all slots to stay in the cache.
constexpr std::size_t ticks_in_block = 128;

}  // namespace

RuleBook::RuleBook(ColumnSource& source, const Definitions& definitions)
    : definitions_(definitions),
      block_(source, ticks_in_block),
      compiler_(block_, source, definitions) {}

void RuleBook::add_rule(const Expectation& expectation, bool keeps_closeness) {
    // A rule that was refused may have left some.
    compiler_.take_parts();
    compiler_.take_footprint();
    const Rule& rule = rules_.emplace_back(expectation, compiler_, keeps_closeness);
    needs_every_tick_ = needs_every_tick_ || rule.needs_every_tick();
}

void RuleBook::add_measures() {
    if (!measures_) {
        measures_.emplace(of_measures_, compiler_, definitions_);
        needs_every_tick_ = needs_every_tick_ || measures_->needs_every_tick();
    }
}

std::uint64_t RuleBook::next_tick(std::uint64_t tick) const {
    if (needs_every_tick_) {
        return tick + 1;
    }
    std::uint64_t next = forever;
    for (const Rule& rule : rules_) {
        next = std::min(next, rule.next_tick(tick));
    }
    return next;
}

/// A block is judged only when the next begins, so that the last tick is known to be that.
void RuleBook::see(std::uint64_t tick) {
    if (block_.is_full()) {
        judge_block(std::nullopt);
    }
    block_.add_tick(tick);
    last_seen_ = tick;
}

void RuleBook::finish(std::uint64_t tick) {
    if (last_seen_ != tick) {
        see(tick);
    }
    judge_block(tick);
    for (Rule& rule : rules_) {
        rule.finish(tick);
    }
    if (measures_) {
        results_ = measures_->finish();
    }
}

bool RuleBook::needs_start() const {
    return std::ranges::any_of(rules_, &Rule::needs_start);
}

void RuleBook::judge_block(std::optional<std::uint64_t> last_tick) {
    if (block_.rows() == 0) {
        return;
    }
    block_.compute();
    for (Rule& rule : rules_) {
        rule.see(block_, last_tick);
        is_broken_ = is_broken_ || rule.violation();
    }
    if (measures_) {
        measures_->see(block_);
    }
    block_.clear();
}

}  // namespace ticktape
