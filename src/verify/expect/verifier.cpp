#include "verify/expect/verifier.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

/// A vector in one cell of a file has a column, and a hidden one for each part. Its name means the
/// parts where numbers are wanted, and otherwise its text.
void choose_whole_or_parts(std::vector<Column>& columns, std::string_view name,
                           const Expectation& expectation) {
    const auto is_part = [](const Column& column) { return column.hidden && column.read_verbatim; };
    const Column* const whole = find_named(columns, name);
    if (whole != nullptr && !is_part(*whole) && std::ranges::any_of(columns, is_part)) {
        std::erase_if(columns, [&](const Column& column) {
            return expectation.needs_number() ? equal_ignoring_case(column.name, name)
                                              : is_part(column);
        });
    }
}

}  // namespace

Verifier::Verifier(std::span<const Expectation> expectations, const Definitions& definitions,
                   ColumnSource& source, VerifierOptions wanted)
    : source_(source), definitions_(definitions), wanted_(wanted) {
    if (wanted.measures && !definitions.measures.empty()) {
        book().add_measures();
    }
    for (const Expectation& expectation : expectations) {
        validate(expectation);
        try {
            blame(expectation.where, [&] { add(expectation); });
        } catch (const Error& error) {
            if (!wanted.spares_missing_columns || !source.omits_cells()) {
                throw;
            }
            spared_.push_back({.kind = ViolationKind::untested,
                               .where = expectation.where,
                               .expectation = expectation.name,
                               .column = "",
                               .tick = forever,
                               .wanted = "",
                               .actual = "",
                               .error = error});
        }
    }
}

void Verifier::add(const Expectation& expectation) {
    if (expectation.is_rule()) {
        book().add_rule(expectation, wanted_.closeness);
    } else {
        add_wish(expectation);
    }
}

std::uint64_t Verifier::next_tick(std::uint64_t tick) const {
    std::uint64_t next = book_ ? book_->next_tick(tick) : forever;
    if (!waiting_.empty()) {
        next = std::min(next, std::max(waiting_.begin()->first, tick + 1));
    }
    for (auto check = active_.begin(); check != active_.end() && next > tick + 1; ++check) {
        next = std::min(next, (*check)->demand.ticks().after(tick));
    }
    return next;
}

void Verifier::see(std::uint64_t tick) {
    if (book_) {
        book_->see(tick);
    }
    if (!wishes_.empty()) {
        see_columns(tick);
    }
}

void Verifier::see_columns(std::uint64_t tick) {
    take_new_columns();
    for (; !waiting_.empty() && waiting_.begin()->first <= tick; waiting_.erase(waiting_.begin())) {
        active_.push_back(waiting_.begin()->second);
    }
    due_.clear();
    std::ranges::copy_if(active_, std::back_inserter(due_),
                         [tick](const Check* check) { return check->demand.ticks().has(tick); });
    judge(due_, tick);
    std::erase_if(active_, [tick](const Check* check) {
        return check->pattern.wish.broken || check->demand.ticks().after(tick) == forever;
    });
}

void Verifier::finish(std::uint64_t tick) {
    if (book_) {
        book_->finish(tick);
    }
    for (Check& check : checks_) {
        if (const std::uint64_t needed = check.demand.needed_tick(); needed > tick) {
            record(check.pattern.wish, ViolationKind::unreached, check.demand.column().name, tick,
                   {fmt::format("the run to reach tick {}", needed), ""});
        } else if (check.demand.ticks().first == forever) {
            judge(std::array{&check}, tick);
        }
        check.pattern.was_tested = check.pattern.was_tested || check.demand.was_tested();
    }
    for (Pattern& pattern : patterns_) {
        if (!pattern.was_tested) {
            record(pattern.wish, ViolationKind::untested, pattern.text, tick,
                   {"a number to judge", ""}, pattern.entity);
        }
    }
}

bool Verifier::needs_start() const {
    return waiting_.contains(0) || (book_ && book_->needs_start());
}

std::vector<Violation> Verifier::violations() {
    std::vector<Violation> all = violations_;
    all.insert(all.end(), spared_.begin(), spared_.end());
    if (book_) {
        book_->catch_up();
        for (const Rule& rule : book_->rules()) {
            if (rule.violation()) {
                all.push_back(*rule.violation());
            }
        }
    }
    std::ranges::stable_sort(all, {}, &Violation::tick);
    return all;
}

std::vector<Measure> Verifier::measures() const {
    return book_ ? book_->measures() : std::vector<Measure>();
}

std::vector<Closeness> Verifier::closeness() const {
    std::vector<Closeness> all;
    if (!book_ || !wanted_.closeness) {
        return all;
    }
    for (const Rule& rule : book_->rules()) {
        all.insert(all.end(), rule.closeness().begin(), rule.closeness().end());
    }
    for (const Check& check : checks_) {
        if (definitions_.measures.find(check.demand.column().name) != nullptr) {
            all.push_back(
                {"the bounds of " + check.demand.column().name, check.demand.margin(), forever});
        }
    }
    return all;
}

RuleBook& Verifier::book() {
    return book_ ? *book_ : book_.emplace(source_, definitions_);
}

/// A measure is a column that has a value only at the end.
std::vector<Column> Verifier::columns_for(const Expectation& expectation,
                                          std::string_view pattern) {
    const Definition* const measure = definitions_.measures.find(pattern);
    if (measure == nullptr) {
        return source_.select(pattern);
    }
    if (source_.has_own(pattern)) {
        throw Error(quote(pattern) + " is both a column and a measure", "rename the measure");
    }
    const Expectation& e = expectation;
    if (e.tick || e.from || e.to || e.every != 1 || e.max_change || !e.entities.empty()) {
        throw Error(fmt::format("the measure {} has one value for the whole run", quote(pattern)),
                    "leave out ticks, entities and 'max_change'");
    }
    book().add_measures();
    const auto read = [this, measure] {
        const Measure* const result = find_named(book_->measures(), measure->name);
        return result != nullptr ? result->value : Value(Absent{});
    };
    return {{.name = measure->name, .meaning = "", .read = read, .settled = forever}};
}

void Verifier::add_wish(const Expectation& expectation) {
    Wish& wish = wishes_.emplace_back(Wish{in_terms_of_columns(expectation)});
    if (!expectation.entities.empty() && !source_.has_entities()) {
        throw Error("the expectation names an entity, but the trace has none",
                    "name the column of their ids with --entity");
    }
    const std::size_t checks_before = checks_.size();
    for (const std::string_view text : split(wish.expectation.columns, ',')) {
        if (const std::vector<Column> columns = columns_for(expectation, text); !columns.empty()) {
            for (const std::string_view entity : split(wish.expectation.entities, ',')) {
                add_pattern({wish, text, entity}, columns);
            }
        }
    }
    if (checks_.size() == checks_before) {
        throw Error("the tick is no column to expect anything of",
                    "expect something at a 'tick', which the run must then reach");
    }
}

void Verifier::add_pattern(const Pattern& wanted, std::vector<Column> columns) {
    const Wish& wish = wanted.wish;
    std::erase_if(columns, std::mem_fn(&Column::needs_scene));
    if (columns.empty()) {
        throw Error("without solids, nothing could break that invariant", "give a scene");
    }
    choose_whole_or_parts(columns, wanted.text, wish.expectation);
    // If no column suits, the first says why.
    const auto suits = [&](const Column& column) {
        return Demand::suits_glob(wish.expectation, column);
    };
    if (std::ranges::any_of(columns, suits)) {
        std::erase_if(columns, std::not_fn(suits));
    }
    Pattern& pattern = patterns_.emplace_back(wanted);
    for (Column& column : columns) {
        source_.will_read(column);
        add_check(pattern, std::move(column));
    }
}

void Verifier::add_check(Pattern& pattern, Column column) {
    const Chosen chosen =
        equal_ignoring_case(pattern.text, column.name) ? Chosen::by_name : Chosen::by_glob;
    Check& check = checks_.emplace_back(Check{
        pattern, {pattern.wish.expectation, std::move(column), chosen, pattern.entity, source_}});
    waiting_.emplace(check.demand.ticks().first, &check);
}

void Verifier::take_new_columns() {
    for (const Column& column : source_.new_columns()) {
        for (Pattern& pattern : patterns_) {
            if (selects(pattern.text, column.name)) {
                add_check(pattern, column);
            }
        }
    }
}

void Verifier::judge(std::span<Check* const> checks, std::uint64_t tick) {
    const auto note = [&](const Check& check, std::optional<Shortfall> shortfall,
                          std::string_view entity) {
        if (shortfall) {
            record(check.pattern.wish, ViolationKind::wrong_value, check.demand.column().name, tick,
                   std::move(*shortfall), entity);
        }
    };
    const std::size_t rows = checks.empty() ? 0 : source_.count_rows();
    for (std::size_t row = 0; row < rows; ++row) {
        const std::string_view entity = source_.show_row(row);
        for (Check* check : checks) {
            if (!check->pattern.wish.broken) {
                note(*check, check->demand.judge(entity), entity);
            }
        }
    }
    for (Check* check : checks) {
        note(*check, check->demand.end_tick(), check->pattern.entity);
    }
}

/// Only a wish's first violation counts.
void Verifier::record(Wish& wish, ViolationKind kind, std::string_view column, std::uint64_t tick,
                      Shortfall shortfall, std::string_view entity) {
    if (!std::exchange(wish.broken, true)) {
        violations_.push_back({kind, wish.expectation.where, wish.expectation.name,
                               std::string(column), tick, std::move(shortfall.wanted),
                               std::move(shortfall.actual), std::string(entity)});
    }
}

}  // namespace ticktape
