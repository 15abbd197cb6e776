// The parser, the arithmetic and the compiler of expressions, each by itself.
#include <array>
#include <bit>
#include <cmath>
#include <limits>

#include <fmt/format.h>
#include <mpfr.h>

#include "base/random.hpp"
#include "base/value.hpp"
#include "support/catch.hpp"
#include "support/memory_table.hpp"
#include "verify/expression/calculation.hpp"
#include "verify/expression/expression.hpp"
#include "verify/expression/row_compiler.hpp"

namespace ticktape::testing {
namespace {

/// Each call as `(name arguments)`.
std::string tree_of(const Term& term) {
    if (term.kind == Term::Kind::number || term.kind == Term::Kind::truth) {
        return describe(term.number);
    }
    if (term.kind != Term::Kind::call) {
        return term.kind == Term::Kind::word ? quote(term.text) : term.text;
    }
    std::string text = "(" + term.text;
    for (const Term& argument : term.arguments) {
        text += " " + tree_of(argument);
    }
    return text + ")";
}

TEST_CASE("The parser binds operators as the docs order them, and keeps each number's digits") {
    for (const auto& [text, tree] : std::to_array<std::pair<const char*, const char*>>(
             {{"a or NOT b and c < 1", "(or a (and (not b) (< c 1)))"},
              {"1 - 2 - -3 * p.x / 4", "(- (- 1 2) (/ (* (- 3) p.x) 4))"},
              {"Max(order, (notes), 2.5e-1)", "(max order notes 0.25)"},
              {"`a b` != \"c d\" and true", "(and (!= a b 'c d') 1)"},
              {"held(1)", "(held '1')"},
              {"18446744073709551615 + 0x1f + 1_000", "(+ (+ 18446744073709551615 31) 1000)"}})) {
        CHECK(tree_of(Expression(text, {}).root()) == tree);
    }
    for (const auto& [text, message] : std::to_array<std::pair<const char*, const char*>>(
             {{"", "ends where a value should follow"},
              {"a && b", "write 'and'"},
              {"a < 'b", "the quote is not closed"},
              {"\xc3\xa9 < 1e999", "at character 5"},
              {"a < 1.2.3", "the number is '1.2.3'"}})) {
        CHECK_THROWS_WITH(Expression(text, {"f", 7}), has("f:7") && has(message));
    }
}

/// Mostly near where binary64 or a 64-bit integer gives out.
Number random_integer(Random& random) {
    constexpr auto edges = std::to_array<std::uint64_t>(
        {0, 0, 1ULL << 26, 1ULL << 32, 1ULL << 52, 1ULL << 53, 1ULL << 63, UINT64_MAX});
    std::uint64_t size = edges[random.next() % edges.size()];
    size += static_cast<std::uint64_t>(random.between(-2, 2));
    const char* const sign = random.one_in(3) ? "-" : "";
    return read_number(fmt::format("{}{}", sign, random.one_in(8) ? random.next() : size), "it");
}

/// A real with enough bits for any product of three 64-bit integers.
class Precise {
public:
    explicit Precise(const Number& number) {
        mpfr_init2(value_, 512);
        mpfr_set_d(value_, number.nearest, MPFR_RNDN);
        if (number.magnitude != 0) {
            mpfr_set_str(value_, describe(number).c_str(), 10, MPFR_RNDN);
        }
    }
    Precise(const Precise&) = delete;
    Precise& operator=(const Precise&) = delete;
    ~Precise() { mpfr_clear(value_); }

    void apply(Operation operation, const Precise& other) {
        const auto function = std::to_array({&mpfr_add, &mpfr_sub, &mpfr_mul, &mpfr_div, &mpfr_min,
                                             &mpfr_max})[static_cast<std::size_t>(operation)];
        function(value_, value_, other.value_, MPFR_RNDN);
    }
    [[nodiscard]] int compare(const Precise& other) const { return mpfr_cmp(value_, other.value_); }
    [[nodiscard]] double size() const { return std::abs(mpfr_get_d(value_, MPFR_RNDA)); }

private:
    mpfr_t value_;  // NOLINT(modernize-avoid-c-arrays): MPFR's own type.
};

TEST_CASE("Arithmetic on integers is exact, or says how far off it may be") {
    std::int32_t exact = 0;
    std::int32_t unknown = 0;
    for (std::uint64_t seed = 0; seed < 20'000; ++seed) {
        Random random(seed);
        Number result = random_integer(random);
        Precise truth(result);
        bool is_real = false;
        for (std::int32_t step = 0; step < 2 && !is_real; ++step) {
            const auto operation = static_cast<Operation>(random.between(0, 5));
            const Number operand = random_integer(random);
            result = calculate(operation, result, operand);
            truth.apply(operation, Precise(operand));
            // A quotient of small integers is an ordinary real, which is rounded as any other.
            is_real = operation == Operation::divide && result.error == 0;
        }
        if (is_real || result.is_unknown()) {
            continue;
        }
        CAPTURE(seed, describe(result), result.error);
        const Number other = random.one_in(2) ? Number{result.nearest} : random_integer(random);
        const Number is_less = calculate(Operation::less, result, other);
        if (is_less.is_unknown()) {
            REQUIRE(result.error != 0);
            ++unknown;
        } else {
            REQUIRE((is_less.nearest == 1) == (truth.compare(Precise(other)) < 0));
        }
        truth.apply(Operation::subtract, Precise(result));
        REQUIRE(truth.size() <= result.error);
        exact += result.magnitude != 0 ? 1 : 0;
    }
    CHECK(exact > 2000);
    CHECK(unknown > 500);
}

Number random_operand(Number::Form form, bool may_be_wide, Random& random) {
    constexpr double infinity = std::numeric_limits<double>::infinity();
    constexpr auto reals =
        std::to_array({0.0, -0.0, 1.0, -3.0, 0.5, 94906267.0, 0x1p53 - 1, 1e300, 5e-324, infinity,
                       -infinity, std::numeric_limits<double>::quiet_NaN()});
    if (may_be_wide && form == Number::Form::exact && random.one_in(2)) {
        return random_integer(random);
    }
    return {reals[random.next() % reals.size()], form};
}

auto bits_of(const Number& number) {
    return std::tuple(canonical_bits(number.nearest), number.form, number.magnitude, number.error);
}

TEST_CASE("A calculation gives for a block what `calculate` gives for each row") {
    constexpr std::size_t rows = 3;
    for (std::uint64_t seed = 0; seed < 1000; ++seed) {
        Random random(seed);
        Calculation calculation;
        std::vector<std::tuple<Operation, Slot, Slot>> steps;
        const auto forms =
            std::to_array({Number::Form::exact, Number::Form::exact, Number::Form::binary64});
        std::vector<Slot> slots;
        std::ranges::generate_n(std::back_inserter(slots), 3,
                                [&] { return calculation.add_input(false); });
        while (steps.size() < 10) {
            const auto operation = static_cast<Operation>(
                random.between(0, static_cast<std::int64_t>(Operation::previous)));
            const Slot a = slots[random.next() % slots.size()];
            const Slot b =
                operation < Operation::opposite ? slots[random.next() % slots.size()] : a;
            const auto is_truth = [&](Slot slot) {
                const Operation last = slot < 3 ? Operation::add : std::get<0>(steps[slot - 3]);
                return last >= Operation::less && last <= Operation::opposite;
            };
            const bool is_logic = operation >= Operation::both && operation <= Operation::opposite;
            if ((!is_logic || (is_truth(a) && is_truth(b))) &&
                calculation.apply(operation, a, b) == slots.size()) {
                slots.push_back(static_cast<Slot>(slots.size()));
                steps.emplace_back(operation, a, b);
            }
        }
        std::vector<Number> before;
        for (std::int32_t block = 0; block < 4; ++block) {
            const bool may_be_wide = random.one_in(2);
            calculation.clear();
            calculation.make_room(rows);
            std::array<std::vector<Number>, rows> wanted;
            for (std::size_t row = 0; row < rows; ++row) {
                std::vector<Number>& now = wanted[row];
                for (const Number::Form form : forms) {
                    now.push_back(random_operand(form, may_be_wide, random));
                    calculation.set(static_cast<Slot>(now.size() - 1), row, now.back());
                }
                for (const auto& [operation, a, b] : steps) {
                    const Number earlier = before.empty() ? now[a] : before[a];
                    now.push_back(operation == Operation::previous
                                      ? earlier
                                      : calculate(operation, now[a], now[b]));
                }
                before = now;
            }
            calculation.run({.rows = rows});
            for (std::size_t cell = 0; cell < rows * slots.size(); ++cell) {
                const Slot slot = slots[cell / rows];
                CAPTURE(seed, block, cell);
                REQUIRE(bits_of(calculation.at(slot, cell % rows)) ==
                        bits_of(wanted[cell % rows][slot]));
            }
        }
    }
}

/// The values of `text` in all rows, with blanks between.
std::string values_in(MemoryTable& table, std::uint64_t ticks, std::string_view text) {
    const Definitions none;
    const Expression expression(text, {});
    RowBlock block(table, 2);
    RowCompiler compiler(block, table, none);
    const Slot slot = compiler.scalar(whole_of(expression)).slots.front();
    std::string values;
    for (std::uint64_t tick = 0; tick < ticks; ++tick) {
        table.go_to(tick);
        block.add_tick(tick);
        if (block.is_full()) {
            block.compute();
            for (std::size_t row = 0; row < block.rows(); ++row) {
                values += describe(block.at(slot, row)) + ' ';
            }
            block.clear();
        }
    }
    return values;
}

TEST_CASE("An expression looks back across blocks, and for each entity to its own past") {
    MemoryTable ticks(3);
    ticks.add("n", {std::int64_t{-1}, std::uint64_t{UINT64_MAX}, std::uint64_t{UINT64_MAX - 2},
                    std::int64_t{7}});
    ticks.add("v.x", {3.0F, 0.1F});
    ticks.add("v.y", {4.0F, 0.0F});
    CHECK(values_in(ticks, 4, "prev(prev(n))") == "-1 -1 -1 18446744073709551615 ");
    CHECK(values_in(ticks, 4, "min(change(n), 9)") == "0 9 -2 -18446744073709551606 ");
    CHECK(values_in(ticks, 2, "v.x") == "3 0.1 ");
    CHECK(values_in(ticks, 2, "length(v)") == "5 0.10000000149011612 ");

    MemoryTable entities(2, {"a", "b"});
    entities.add_printed("x", {"9007199254740993", "", "9007199254740992", "5", "", "7"});
    CHECK(values_in(entities, 3, "change(x + 1)") == "0 nan -1 0 nan 2 ");
}

}  // namespace
}  // namespace ticktape::testing
