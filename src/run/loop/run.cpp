#include "run/loop/run.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "base/text.hpp"
#include "sim/model/state_hash.hpp"

namespace ticktape {

Run::Run(Subject& subject, const RunPlan& plan)
    : subject_(subject),
      rows_(plan.rows),
      can_pass_over_rows_(traits_of(plan.subject).can_pass_over_rows),
      tick_(subject.tick()),
      next_row_tick_(rows_.first_from(subject.shows_start() ? tick_ : tick_ + 1)) {
    std::vector<Column> all = subject.trace_columns(plan.columns);
    if (plan.columns.has_time) {
        std::erase_if(all, [](const Column& column) { return column.needs_full_name; });
        add_time_column(all, subject.clock().read);
    }
    has_all_rows_ = std::ranges::any_of(all, &Column::is_per_entity);
    const bool is_covered =
        traits_of(plan.subject).shows_state && find_named(all, chain_name) != nullptr;
    if (plan.columns.hashes_skipped_ticks && rows_.skips_ticks() && !all.empty() && !is_covered &&
        find_named(all, skipped_hash_name) == nullptr) {
        watch(skipped_.emplace(subject, plan, all));
        all.push_back({.name = std::string(skipped_hash_name),
                       .meaning = "",
                       .read = [this] { return skipped_->cell_of(entity_); },
                       .kind = ColumnKind::digest,
                       .is_per_entity = has_all_rows_});
    }
    all.insert(all.begin(), tick_column(tick_));
    columns_ = ColumnSet(std::move(all));
}

void Run::watch(Watcher& watcher) {
    assert(!last_row_tick_);
    watchers_.push_back(&watcher);
    if (watcher.needs_start()) {
        subject_.require_start();
    }
    if (subject_.shows_start()) {
        watcher.see(tick_);
    }
}

bool Run::next_row() {
    if (rows_left_ == 0) {
        if (!next_tick()) {
            return false;
        }
        if (skipped_) {
            skipped_->end_span();
        }
        rows_left_ = has_all_rows_ ? subject_.count_rows() : 1;
        next_row_ = 0;
    }
    --rows_left_;
    if (has_all_rows_) {
        entity_ = subject_.show_row(next_row_++);
    } else {
        subject_.show_whole_tick();
    }
    return true;
}

/// Goes to the next tick that gets rows.
bool Run::next_tick() {
    while (tick_ < next_row_tick_ && advance(next_row_tick_)) {
    }
    if (last_row_tick_ == tick_) {
        end();
        return false;
    }
    last_row_tick_ = tick_;
    next_row_tick_ = rows_.first_from(tick_ + 1);
    return true;
}

bool Run::pass_on() {
    if (!can_pass_over_rows_) {
        return next_tick();
    }
    if (advance(forever)) {
        return true;
    }
    end();
    return false;
}

/// One step of the subject, which goes no further than the next tick that anybody needs.
bool Run::advance(std::uint64_t target) {
    for (const Watcher* watcher : watchers_) {
        target = std::min(target, watcher->next_tick(tick_));
    }
    assert(target > tick_);
    if (!subject_.advance(target)) {
        return false;
    }
    [[maybe_unused]] const std::uint64_t before = std::exchange(tick_, subject_.tick());
    assert(tick_ > before && tick_ <= target);
    for (Watcher* watcher : watchers_) {
        watcher->see(tick_);
    }
    return true;
}

void Run::end() {
    if (std::exchange(has_ended_, true)) {
        return;
    }
    // The watchers come first, since a program's last row is gone once it has finished.
    for (Watcher* watcher : watchers_) {
        watcher->finish(tick_);
    }
    subject_.finish();
}

bool Run::expects_pause() const {
    constexpr std::uint64_t ticks_between_pauses = 1 << 16;
    return rows_left_ == 0 && next_row_tick_ / ticks_between_pauses != tick_ / ticks_between_pauses;
}

}  // namespace ticktape
