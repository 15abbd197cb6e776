#include "verify/expect/verifier.hpp"

#include <cmath>
#include <compare>
#include <utility>

#include <fmt/format.h>

#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "input/terms.hpp"

namespace ticktape {
namespace {

/// Integers are compared exactly. NaN is unordered.
std::partial_ordering compare_numbers(const Value& a, const Value& b) {
    const auto compare = []<class A, class B>(A x, B y) -> std::partial_ordering {
        if constexpr (std::is_integral_v<A> && std::is_integral_v<B>) {
            return std::cmp_greater(x, y) <=> std::cmp_less(x, y);
        } else {
            return to_double(x) <=> to_double(y);
        }
    };
    return std::visit(compare, a, b);
}

class Bound {
public:
    Bound(std::string_view text, const Column& column) {
        const std::string word = to_lower(text);
        if (word == "true" || word == "false") {
            exact_ = std::int64_t{word == "true" ? 1 : 0};
        } else if (column.name.starts_with("probe.")) {
            exact_ = static_cast<std::int64_t>(read_cell(text));
        } else if (const std::optional<std::uint64_t> large = parse_word(text)) {
            exact_ = *large;
        } else {
            const std::optional<std::int64_t> whole = parse_integer(text);
            exact_ = whole ? Value(*whole) : Value(read_finite<double>(text, "the value"));
        }
        narrow_ = parse_finite<float>(text);
    }

    /// A binary32 gets a binary32 bound, so that 2.4 is not above `max = 2.4`.
    [[nodiscard]] Value against(const Value& value) const {
        return narrow_ && std::holds_alternative<float>(value) ? Value(*narrow_) : exact_;
    }

private:
    Value exact_;
    std::optional<float> narrow_;
};

bool could_be_number(const Column& column) {
    const Value value = column.read();
    return !column.read_text && (is_number(value) || std::holds_alternative<Absent>(value));
}

}  // namespace

/// One expectation of one column.
class Verifier::Demand {
public:
    Demand(const Expectation& expectation, std::size_t index, Column column)
        : expectation_(expectation), index_(index), column_(std::move(column)) {
        const Expectation& e = expectation;
        // Without ticks of its own, an expectation waits for the column's value to be final.
        first_ = e.tick.value_or(e.from.value_or(e.to ? 0 : column_.settled));
        last_ = e.tick ? e.tick : e.to;
        if (could_be_number(column_)) {
            const auto bound = [this](const std::optional<std::string>& text) {
                return text ? std::optional(Bound(*text, column_)) : std::nullopt;
            };
            equals_ = bound(e.equals);
            min_ = bound(e.min);
            max_ = bound(e.max);
        } else if (e.equals && !e.within && !e.min && !e.max && !e.max_change) {
            text_ = to_lower(*e.equals);
            if (!column_.read_text) {
                std::erase_if(*text_, [](char c) { return is_space(c) || c == '_'; });
            }
        } else {
            throw Error(fmt::format("the column {} is no number", quote(column_.name)),
                        "expect only 'equals' of it");
        }
    }

    [[nodiscard]] std::size_t index() const { return index_; }
    [[nodiscard]] const std::string& column_name() const { return column_.name; }
    [[nodiscard]] bool covers_start() const { return first_ == 0; }

    [[nodiscard]] std::uint64_t next_tick(std::uint64_t tick) const {
        const std::uint64_t every = expectation_.every;
        const std::uint64_t next = tick < first_ ? first_ : tick + every - (tick - first_) % every;
        return next <= last_.value_or(forever) ? next : forever;
    }

    std::optional<Violation> see(std::uint64_t tick) {
        const bool covered = tick >= first_ && tick <= last_.value_or(forever) &&
                             (tick - first_) % expectation_.every == 0;
        return covered ? judge(tick) : std::nullopt;
    }

    std::optional<Violation> finish(std::uint64_t last_tick) {
        const bool at_end = first_ == forever;
        // It takes two ticks to see a change.
        const std::uint64_t least = first_ + (expectation_.max_change ? expectation_.every : 0);
        const std::uint64_t needed = !at_end                      ? last_.value_or(least)
                                     : column_.settled == forever ? last_tick
                                                                  : column_.settled;
        if (needed > last_tick) {
            return violation(last_tick, fmt::format("the run to reach tick {}", needed), "");
        }
        return at_end ? judge(last_tick) : std::nullopt;
    }

private:
    std::optional<Violation> judge(std::uint64_t tick) {
        if (text_) {
            const std::string actual =
                column_.read_text ? column_.read_text() : spelled(column_.read());
            return to_lower(actual) == *text_
                       ? std::nullopt
                       : std::optional(violation(tick, printable(*expectation_.equals),
                                                 actual.empty() ? "(empty)" : printable(actual)));
        }
        const Value value = column_.read();
        // An element that is not there is within any bounds, but equals nothing.
        if (std::holds_alternative<Absent>(value)) {
            previous_.reset();
            return equals_
                       ? std::optional(violation(tick, printable(*expectation_.equals), "(empty)"))
                       : std::nullopt;
        }
        std::string wanted = unmet_wish(value);
        previous_ = value;
        if (wanted.empty()) {
            return std::nullopt;
        }
        return violation(tick, std::move(wanted), spelled(value));
    }

    /// Each test is written so that NaN fails it.
    [[nodiscard]] std::string unmet_wish(const Value& value) const {
        const Expectation& e = expectation_;
        const auto near = [&value](const Value& other, double distance) {
            return std::abs(to_double(value) - to_double(other)) <= distance;
        };
        if (e.finite && !std::isfinite(to_double(value))) {
            return "a finite number";
        }
        if (equals_ && !std::is_eq(compare_numbers(value, equals_->against(value))) &&
            !(e.within && near(equals_->against(value), *e.within))) {
            return spelled(equals_->against(value)) +
                   (e.within ? " within " + spelled(*e.within) : "");
        }
        if (min_ && !std::is_gteq(compare_numbers(value, min_->against(value)))) {
            return "at least " + spelled(min_->against(value));
        }
        if (max_ && !std::is_lteq(compare_numbers(value, max_->against(value)))) {
            return "at most " + spelled(max_->against(value));
        }
        if (e.max_change && std::isnan(to_double(value))) {
            return "a number";
        }
        if (e.max_change && previous_ && !near(*previous_, *e.max_change)) {
            return fmt::format("a change of at most {} from {}", spelled(*e.max_change),
                               spelled(*previous_));
        }
        return "";
    }

    [[nodiscard]] Violation violation(std::uint64_t tick, std::string wanted,
                                      std::string actual) const {
        return {expectation_.where, index_,           column_.name, tick,
                std::move(wanted),  std::move(actual)};
    }

    Expectation expectation_;
    std::size_t index_;
    Column column_;
    std::uint64_t first_;  ///< `forever` stands for the last tick.
    std::optional<std::uint64_t> last_;
    std::optional<std::string> text_;
    std::optional<Bound> equals_;
    std::optional<Bound> min_;
    std::optional<Bound> max_;
    std::optional<Value> previous_;
};

std::string describe(const Violation& violation) {
    const std::string column = printable(violation.column);
    return located_message(violation.where,
                           violation.actual.empty()
                               ? fmt::format("{}: wanted {}, but it ends at tick {}", column,
                                             violation.wanted, violation.tick)
                               : fmt::format("tick {}, {}: wanted {}, actual {}", violation.tick,
                                             column, violation.wanted, violation.actual));
}

Verifier::Verifier(std::span<const Expectation> expectations, const ColumnLookup& lookup)
    : broken_(expectations.size()) {
    for (std::size_t i = 0; i < expectations.size(); ++i) {
        validate(expectations[i]);
        const Expectation expectation = in_terms_of_columns(expectations[i]);
        blame(expectation.where, [&] {
            std::vector<Column> columns = lookup(expectation.columns);
            // A glob such as `*` means the numbers that it matches.
            if (!expectation.equals &&
                std::any_of(columns.begin(), columns.end(), could_be_number)) {
                std::erase_if(columns, std::not_fn(could_be_number));
            }
            if (columns.empty()) {
                throw Error("the tick is no column to expect anything of",
                            "expect something at a 'tick', which the run must then reach");
            }
            for (Column& column : columns) {
                demands_.emplace_back(expectation, i, std::move(column));
            }
        });
    }
}

Verifier::~Verifier() = default;

std::uint64_t Verifier::next_tick(std::uint64_t tick) const {
    std::uint64_t next = forever;
    for (const Demand& demand : demands_) {
        next = broken_[demand.index()] ? next : std::min(next, demand.next_tick(tick));
    }
    return next;
}

bool Verifier::covers_start() const {
    return std::any_of(demands_.begin(), demands_.end(), std::mem_fn(&Demand::covers_start));
}

bool Verifier::reads(std::string_view column) const {
    return std::any_of(demands_.begin(), demands_.end(),
                       [&](const Demand& demand) { return demand.column_name() == column; });
}

void Verifier::see(std::uint64_t tick) {
    for (Demand& demand : demands_) {
        if (!broken_[demand.index()]) {
            record(demand.see(tick));
        }
    }
}

void Verifier::finish(std::uint64_t last_tick) {
    for (Demand& demand : demands_) {
        if (!broken_[demand.index()]) {
            record(demand.finish(last_tick));
        }
    }
}

void Verifier::record(std::optional<Violation> violation) {
    if (violation) {
        broken_[violation->expectation] = true;
        violations_.push_back(std::move(*violation));
    }
}

}  // namespace ticktape
