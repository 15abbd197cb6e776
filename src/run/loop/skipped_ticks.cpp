#include "run/loop/skipped_ticks.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/random.hpp"
#include "base/text.hpp"
#include "base/value.hpp"
#include "sim/model/state_hash.hpp"
#include "table/reading.hpp"
#include "table/table_options.hpp"

namespace ticktape {
namespace {

constexpr std::uint64_t hashed_ticks_of_grid = 10'000;

/// The hash takes `0x1.8p+1` and `1e99999` for words, since a double may not hold all they say.
bool is_hashed_as_number(const Reading& cell) {
    return cell.kind != CellKind::text && cell.text.find_first_of("xX") == std::string_view::npos &&
           (cell.kind != CellKind::infinity || !cell.text.ends_with("99999"));
}

/// Nothing for an empty cell. A whole number has one hash, whatever its type.
std::optional<std::uint64_t> bits_of_cell(const Column& column) {
    std::optional<Value> value;
    if (!column.read_verbatim) {
        value = column.read();
    } else if (const Reading cell = read_cell_text(column.read_verbatim());
               cell.text.empty() || (is_hashed_as_number(cell) && !is_digest(cell, column.kind))) {
        const bool is_zero = cell.finite() && cell.value == 0;  // As an integer, it has no sign.
        value = is_zero ? Value(cell.value) : value_of(cell);
    } else {
        return canonical_bits(digest_of(cell.text));
    }
    if (std::holds_alternative<Absent>(*value)) {
        return std::nullopt;
    }
    const double number = to_double(*value);
    const bool is_exact = is_number(*value) && !(std::abs(number) >= 0x1p53);
    const auto* const bits = std::get_if<BitString>(&*value);
    return canonical_bits(is_exact ? Value(number) : *value) +
           (bits != nullptr ? scramble(bits->length) : 0);
}

}  // namespace

SkippedTicks::SkippedTicks(Subject& subject, const RunPlan& plan, std::span<const Column> columns)
    : subject_(subject),
      sets_pace_(traits_of(plan.subject).shows_state),
      has_entities_(std::ranges::any_of(columns, &Column::is_per_entity)) {
    for (const Column& column : columns) {
        if (!column.names_entity && column.name != other_lines_name) {
            hashed_.push_back({column, digest_of(to_lower(column.name))});
        }
    }
    if (subject.grid() != nullptr) {
        last_hashed_tick_ = hashed_ticks_of_grid;
        subject.feed().keep_history(InputHistory{});
    }
}

std::uint64_t SkippedTicks::next_tick(std::uint64_t tick) const {
    return sets_pace_ && tick < last_hashed_tick_ ? tick + 1 : forever;
}

void SkippedTicks::see(std::uint64_t tick) {
    tick_ = tick;
    if (std::exchange(has_ended_span_, false)) {
        chains_.clear();
    }
    if (tick <= last_hashed_tick_) {
        add_rows();
    }
    if (tick == last_hashed_tick_) {
        Chain& first = first_present();
        first.now = extend_chain(first.now, hash_of_state());
    }
}

void SkippedTicks::add_rows() {
    if (!has_entities_) {
        subject_.show_whole_tick();
        add("", hash_of_row());
        return;
    }
    const std::size_t rows = subject_.count_rows();
    for (std::size_t row = 0; row < rows; ++row) {
        const std::string_view entity = subject_.show_row(row);
        add(entity, hash_of_row());
    }
}

/// 0 for a row without cells.
std::uint64_t SkippedTicks::hash_of_row() const {
    std::uint64_t sum = 0;
    for (const auto& [column, name] : hashed_) {
        if (const std::optional<std::uint64_t> bits = bits_of_cell(column)) {
            sum += scramble(scramble(*bits) ^ canonical_bits(name));
        }
    }
    return sum;
}

void SkippedTicks::add(std::string_view entity, std::uint64_t hash) {
    auto entry = chains_.find(entity);
    Chain& chain =
        (entry != chains_.end() ? entry : chains_.emplace(entity, Chain{}).first)->second;
    if (std::exchange(chain.tick, tick_) != tick_) {
        chain.before = chain.now;
    }
    if (hash != 0) {
        chain.now = extend_chain(chain.now, Digest{hash + scramble(tick_)});
    }
}

SkippedTicks::Chain& SkippedTicks::first_present() {
    return std::ranges::find(chains_, tick_, [](const auto& entry) { return entry.second.tick; })
        ->second;
}

Digest SkippedTicks::hash_of_state() const {
    const Value state = subject_.select(hash_name).front().read();
    return extend_chain(subject_.feed().history()->changes, Digest{canonical_bits(state)});
}

void SkippedTicks::end_span() {
    has_ended_span_ = true;
    if (tick_ > last_hashed_tick_) {
        add_rows();
    }
    // An entity that is gone has no row, so the first of those that are left takes its hash.
    Digest& inherited = first_present().before;
    for (const auto& [entity, chain] : chains_) {
        if (chain.tick != tick_ && chain.now != Digest{}) {
            inherited = extend_chain(inherited, digest_of(entity, chain.now));
        }
    }
    if (tick_ >= last_hashed_tick_) {
        inherited = extend_chain(inherited, hash_of_state());
    }
}

Value SkippedTicks::cell_of(std::string_view entity) const {
    const auto entry = chains_.find(has_entities_ ? entity : "");
    if (entry == chains_.end() || entry->second.before == Digest{}) {
        return Absent{};
    }
    return entry->second.before;
}

}  // namespace ticktape
