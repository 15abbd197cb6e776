// Every expectation becomes rules, and rules that see the same ticks share a `RuleBook`.
//
// The written rules and the measures are in one book. The
// rules of columns have a book for each range of ticks, which sees just those. So a costly column
// is read only where it is expected, and "the tick before" is the covered one before.

#include "verify/expect/verifier.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/error.hpp"
#include "base/text.hpp"

namespace ticktape {

/// Rules, and perhaps measures, that share one calculation.
class RuleBook {
public:
    RuleBook(ColumnSource& source, const Definitions& definitions, std::size_t ticks_in_block)
        : definitions_(definitions),
          block_(source, ticks_in_block),
          compiler_(block_, source, definitions) {}

    [[nodiscard]] RowCompiler& compiler() { return compiler_; }

    const Rule& add_rule(const Expectation& expectation, CompiledRule compiled,
                         std::optional<Violation>& violation) {
        const Rule& rule = rules_.emplace_back(expectation, std::move(compiled), violation);
        looks_beyond_ = looks_beyond_ || rule.looks_beyond_its_ticks();
        covers_all_ = covers_all_ || rule.ticks() == CoveredTicks{};
        needs_last_tick_ = needs_last_tick_ || rule.ticks().is_only_the_last();
        return rule;
    }

    void add_measures() {
        if (!measures_) {
            compiler_.take_footprint();
            measures_.emplace(of_measures_, compiler_, definitions_);
            looks_beyond_ = looks_beyond_ || measures_->needs_every_tick();
            needs_last_tick_ = true;
        }
    }

    [[nodiscard]] bool needs_every_tick() const { return looks_beyond_ || covers_all_; }

    /// The first tick from `tick` on that an unbroken rule needs, or `forever`.
    [[nodiscard]] std::uint64_t next_from(std::uint64_t tick) const {
        std::uint64_t next = forever;
        for (auto rule = rules_.begin(); rule != rules_.end() && next > tick; ++rule) {
            if (!rule->is_broken()) {
                const bool is_due = rule->looks_beyond_its_ticks() || rule->ticks().has(tick);
                next = std::min(next, is_due ? tick : rule->ticks().after(tick));
            }
        }
        return next;
    }

    /// A full block is judged at once, but kept, since its last tick may be that of the run.
    void see(std::uint64_t tick) {
        if (block_.is_full()) {
            block_.clear();
        }
        block_.add_tick(tick);
        last_seen_ = tick;
        is_judged_ = false;
        if (block_.is_full()) {
            catch_up();
        }
    }

    /// Judges the ticks that have been seen. Unless the block is full, no more may follow.
    void catch_up() {
        if (std::exchange(is_judged_, true)) {
            return;
        }
        block_.compute();
        for (Rule& rule : rules_) {
            if (!rule.ticks().is_only_the_last()) {
                rule.see(block_, std::nullopt);
                is_broken_ = is_broken_ || rule.is_broken();
            }
        }
        if (measures_) {
            measures_->see(block_);
        }
    }

    void finish(std::uint64_t tick) {
        if (needs_last_tick_ && last_seen_ != tick) {
            see(tick);
        }
        catch_up();
        for (Rule& rule : rules_) {
            rule.require_reached(tick);
            if (rule.ticks().is_only_the_last()) {
                rule.see(block_, tick);
            }
        }
        if (measures_) {
            results_ = measures_->finish();
        }
    }

    [[nodiscard]] bool is_broken() const { return is_broken_; }

    void doubt_unseen_words(const Warn& warn) const {
        for (const auto& [slot, doubt] : block_.unseen_words()) {
            warn(doubt);
        }
    }

    /// Empty until the run has finished.
    [[nodiscard]] const std::vector<Measure>& measures() const { return results_; }

private:
    const Definitions& definitions_;
    RowBlock block_;
    RowCompiler compiler_;
    std::deque<Rule> rules_;
    Calculation of_measures_;
    std::optional<Measures> measures_;
    std::vector<Measure> results_;
    std::optional<std::uint64_t> last_seen_;
    bool looks_beyond_ = false;  ///< Whether a rule or a measure needs ticks that no rule covers.
    bool covers_all_ = false;
    bool needs_last_tick_ = false;
    bool is_judged_ = true;
    bool is_broken_ = false;
};

Verifier::Verifier(std::span<const Expectation> expectations, const Definitions& definitions,
                   ColumnSource& source, VerifierOptions wanted)
    : source_(source), definitions_(definitions), wanted_(wanted) {
    if (wanted.measures && !definitions.measures.empty()) {
        shared_book().add_measures();
    }
    for (const Expectation& expectation : expectations) {
        validate(expectation);
        std::optional<Violation>& violation = violations_.emplace_back();
        try {
            blame(expectation.where, [&] {
                if (expectation.is_rule()) {
                    add_written_rule(expectation, violation);
                } else {
                    add_column_rules(of_columns_.emplace_back(in_terms_of_columns(expectation)),
                                     violation);
                }
            });
        } catch (const Error& error) {
            if (!wanted.spares_missing_columns || !source.omits_cells()) {
                throw;
            }
            // The rules that were made before the error still judge their columns.
            Violation spared = violation_of(expectation, ViolationKind::untested, "", forever);
            spared.error = error;
            violations_.emplace_back(std::move(spared));
        }
    }
    schedule_new_books();
}

Verifier::~Verifier() = default;

std::uint64_t Verifier::next_tick(std::uint64_t tick) const {
    if (shared_book_ && shared_book_->needs_every_tick()) {
        return tick + 1;
    }
    std::uint64_t next = shared_book_ ? shared_book_->next_from(tick + 1) : forever;
    if (!waiting_.empty()) {
        next = std::min(next, std::max(waiting_.begin()->first, tick + 1));
    }
    for (auto book = active_.begin(); book != active_.end() && next > tick + 1; ++book) {
        next = std::min(next, (*book)->next_from(tick + 1));
    }
    return next;
}

void Verifier::see(std::uint64_t tick) {
    if (shared_book_) {
        shared_book_->see(tick);
        has_violation_ = has_violation_ || shared_book_->is_broken();
    }
    if (!books_.empty()) {
        see_columns(tick);
    }
}

void Verifier::see_columns(std::uint64_t tick) {
    for (const Column& column : source_.new_columns()) {
        for (RuleGroup& group : groups_) {
            const ColumnPattern& pattern = group.pattern;
            const bool suits_entity = pattern.entity.empty() || column.is_per_entity;
            if (!pattern.expectation.is_rule() && suits_entity &&
                selects(pattern.text, column.name)) {
                add_column_rule(group, column);
            }
        }
    }
    schedule_new_books();
    for (; !waiting_.empty() && waiting_.begin()->first <= tick; waiting_.erase(waiting_.begin())) {
        active_.push_back(waiting_.begin()->second);
    }
    std::erase_if(active_, [&](RuleBook* book) {
        if (book->next_from(tick) == tick) {
            book->see(tick);
        }
        const bool is_through = book->next_from(tick + 1) == forever;
        if (is_through) {
            book->catch_up();
        }
        has_violation_ = has_violation_ || book->is_broken();
        return is_through;
    });
}

void Verifier::finish(std::uint64_t tick) {
    // A wrong value goes before a tick that was not reached, whichever book has it.
    for (RuleBook* book : active_) {
        book->catch_up();
    }
    // The shared book comes first, since the others may read its measures.
    if (shared_book_) {
        shared_book_->finish(tick);
    }
    for (const std::unique_ptr<RuleBook>& book : books_) {
        book->finish(tick);
    }
    for (const RuleGroup& group : groups_) {
        require_tested(group, tick);
    }
}

void Verifier::require_tested(const RuleGroup& group, std::uint64_t tick) {
    const auto was_tested = [](const Rule* rule) { return rule->why_untested().empty(); };
    const auto missed = std::ranges::find_if(
        group.rules, [&](const Rule* rule) { return rule->needs_test() && !was_tested(rule); });
    const bool misses_one = missed != group.rules.end();
    if (group.violation || group.rules.empty() ||
        (!misses_one && std::ranges::any_of(group.rules, was_tested))) {
        return;
    }
    const auto& [expectation, pattern, entity] = group.pattern;
    const std::string_view text =
        misses_one && group.rules.size() > 1 ? (*missed)->text() : pattern;
    Violation& untested =
        group.violation.emplace(violation_of(expectation, ViolationKind::untested, text, tick));
    untested.entity = entity;
    if (expectation.is_rule()) {
        untested.wanted = "a tick to judge";
        untested.actual = group.rules.front()->why_untested();
    } else {
        untested.wanted = expectation.needs_number() ? "a number to judge" : "a value to judge";
    }
}

std::vector<Violation> Verifier::violations() {
    if (shared_book_) {
        shared_book_->catch_up();
    }
    for (RuleBook* book : active_) {
        book->catch_up();
    }
    std::vector<Violation> all;
    for (const std::optional<Violation>& violation : violations_) {
        if (violation) {
            all.push_back(*violation);
        }
    }
    std::ranges::stable_sort(all, {}, [](const Violation& violation) {
        return std::pair(violation.tick, violation.kind);
    });
    return all;
}

std::vector<Measure> Verifier::measures() const {
    return shared_book_ ? shared_book_->measures() : std::vector<Measure>();
}

std::vector<Closeness> Verifier::closeness() const {
    std::vector<Closeness> all;
    for (const RuleGroup& group : groups_) {
        if (!wanted_.closeness && !group.pattern.expectation.is_goal) {
            continue;
        }
        for (const Rule* rule : group.rules) {
            all.insert(all.end(), rule->closeness().begin(), rule->closeness().end());
        }
    }
    return all;
}

void Verifier::doubt_unseen_words(const Warn& warn) const {
    if (shared_book_) {
        shared_book_->doubt_unseen_words(warn);
    }
    for (const std::unique_ptr<RuleBook>& book : books_) {
        book->doubt_unseen_words(warn);
    }
}

void Verifier::add_written_rule(const Expectation& expectation,
                                std::optional<Violation>& violation) {
    // Which entities have had a value depends on the ticks that a book sees, so no other rule may
    // add to those.
    const bool leaves_ticks_out = expectation.has_start() || expectation.every > 1;
    RuleBook& book = source_.has_entities() && leaves_ticks_out ? new_book(1) : shared_book();
    CompiledRule rule = compile_rule(expectation, book.compiler(), wanted_.closeness);
    RuleGroup& group = groups_.emplace_back(RuleGroup{{expectation, "", ""}, violation});
    add_rule(group, book, std::move(rule));
    group.pattern.text = group.rules.front()->text();
}

void Verifier::add_column_rules(const Expectation& expectation,
                                std::optional<Violation>& violation) {
    if (!expectation.entities.empty() && !source_.has_entities()) {
        throw Error("the expectation names an entity, but the trace has none",
                    "name the column of their ids with --entity");
    }
    const std::size_t groups_before = groups_.size();
    for (const std::string_view text : split(expectation.columns, ',')) {
        if (const Definition* const measure = definitions_.measures.find(text)) {
            add_measure_rule(groups_.emplace_back(RuleGroup{{expectation, text, ""}, violation}),
                             *measure);
            continue;
        }
        const std::vector<Column> selected = source_.select(text);
        if (selected.empty()) {
            continue;
        }
        for (const std::string_view entity : split(expectation.entities, ',')) {
            RuleGroup& group =
                groups_.emplace_back(RuleGroup{{expectation, text, entity}, violation});
            for (const Column& column : columns_to_judge(group.pattern, selected)) {
                add_column_rule(group, column);
            }
        }
    }
    if (groups_.size() == groups_before) {
        throw Error("the tick is no column to expect anything of, and nor is an entity's id",
                    "expect something of another column, at a 'tick' or of an 'entity'");
    }
}

void Verifier::add_measure_rule(RuleGroup& group, const Definition& measure) {
    const auto read = [this, &measure] {
        return find_named(shared_book_->measures(), measure.name)->number;
    };
    RuleBook& book = book_for({.first = forever}, 1);
    CompiledRule rule = lower_to_rule(group.pattern, measure, read, book.compiler());
    shared_book().add_measures();
    add_rule(group, book, std::move(rule));
}

void Verifier::add_column_rule(RuleGroup& group, const Column& column) {
    // Ticks that are far apart are judged one by one, so that a search stops at the first failure.
    constexpr std::size_t most_ticks_in_block = 32;
    const CoveredTicks ticks = CoveredTicks::of(group.pattern.expectation, column.settled);
    const bool is_one_by_one = is_quoted(column) || ticks.every > 1 || ticks.first == ticks.last;
    // A derived column may need every tick, which must not change what the others see.
    RuleBook& book = find_derived(definitions_, column.name) != nullptr
                         ? new_book(1)
                         : book_for(ticks, is_one_by_one ? 1 : most_ticks_in_block);
    add_rule(group, book, lower_to_rule(group.pattern, column, book.compiler()));
}

void Verifier::add_rule(RuleGroup& group, RuleBook& book, CompiledRule rule) {
    const Rule& added = book.add_rule(group.pattern.expectation, std::move(rule), group.violation);
    group.rules.push_back(&added);
    needs_start_ = needs_start_ || added.ticks().first == 0;
}

RuleBook& Verifier::shared_book() {
    // Enough to make a step's own cost small, and few enough for all slots to stay in the cache.
    constexpr std::size_t ticks_in_block = 128;
    if (!shared_book_) {
        shared_book_ = std::make_unique<RuleBook>(source_, definitions_, ticks_in_block);
    }
    return *shared_book_;
}

RuleBook& Verifier::book_for(const CoveredTicks& ticks, std::size_t ticks_in_block) {
    RuleBook*& book = open_books_[{ticks, ticks_in_block}];
    if (book == nullptr) {
        book = &new_book(ticks_in_block);
    }
    return *book;
}

RuleBook& Verifier::new_book(std::size_t ticks_in_block) {
    return *books_.emplace_back(std::make_unique<RuleBook>(source_, definitions_, ticks_in_block));
}

void Verifier::schedule_new_books() {
    for (; scheduled_books_ < books_.size(); ++scheduled_books_) {
        const std::unique_ptr<RuleBook>& book = books_[scheduled_books_];
        waiting_.emplace(book->next_from(0), book.get());
        open_books_.clear();
    }
}

}  // namespace ticktape
