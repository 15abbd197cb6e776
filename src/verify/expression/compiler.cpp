#include "verify/expression/compiler.hpp"

#include <algorithm>
#include <array>
#include <iterator>
#include <limits>
#include <utility>

#include <fmt/format.h>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "table/table_options.hpp"

namespace ticktape {
namespace {

constexpr auto functions_of_ticks = std::to_array<std::string_view>(
    {"prev", "change", "rises", "falls", "held", "pressed", "released"});

constexpr auto reductions = std::to_array<std::string_view>(
    {"highest", "lowest", "mean", "total", "last", "first_time", "last_time"});

Error unknown_function(const Phrase& phrase) {
    const std::string& name = phrase.term.text;
    if (std::ranges::count(reductions, name) > 0) {
        return {phrase.place(), quote(name) + " is of a whole run, and this is of one tick",
                "use it in a measure, outside any other such function"};
    }
    std::vector<std::string_view> known = {"abs",    "min",      "max", "sqrt",
                                           "length", "distance", "dot", "missing"};
    known.insert(known.end(), functions_of_ticks.begin(), functions_of_ticks.end());
    known.insert(known.end(), reductions.begin(), reductions.end());
    return {phrase.place(), "there is no function " + quote(name), suggest(name, known)};
}

}  // namespace

bool is_about_ticks(std::string_view function) {
    return std::ranges::count(functions_of_ticks, function) > 0;
}

std::span<const std::string_view> reduction_names() {
    return reductions;
}

Operand Compiler::compile(const Phrase& phrase) {
    if (phrase.term.kind == Term::Kind::number) {
        return {{calculation_.constant(phrase.term.number)}};
    }
    if (phrase.term.kind == Term::Kind::truth) {
        return {{calculation_.constant(phrase.term.number)}, Operand::Type::truth};
    }
    if (phrase.term.kind == Term::Kind::word) {
        throw Error(phrase.place(), "a word can only be compared with a column",
                    "write the like of state == 'idle'; a column's name goes between backticks");
    }
    Operand operand = phrase.term.kind == Term::Kind::name ? name(phrase) : call(phrase);
    note(phrase, operand);
    return operand;
}

Operand Compiler::scalar(const Phrase& phrase) {
    Operand operand = compile(phrase);
    if (operand.slots.size() > 1) {
        throw Error(phrase.place(),
                    quote(phrase.text()) + " is a vector, but one number is needed here",
                    "take its length(), or name one of its parts");
    }
    return operand;
}

Slot Compiler::condition(const Phrase& phrase) {
    const Operand operand = scalar(phrase);
    if (operand.type == Operand::Type::truth) {
        return operand.slots.front();
    }
    if (operand.type != Operand::Type::unknown) {
        throw Error(phrase.place(),
                    quote(phrase.text()) + " is a number, but a condition is needed here",
                    "compare it with something, as in x > 0 or probe.out == 'head'");
    }
    return apply(Operation::truth, operand.slots.front());
}

Slot Compiler::margin(const Phrase& phrase) {
    const Term& term = phrase.term;
    if (term.calls("not")) {
        return apply(Operation::negate, margin(phrase.argument(0)));
    }
    if (term.calls("and") || term.calls("or")) {
        const Slot left = margin(phrase.argument(0));
        return apply(term.calls("and") ? Operation::least : Operation::greatest, left,
                     margin(phrase.argument(1)));
    }
    const bool is_below = term.calls("<") || term.calls("<=");
    if (is_below || term.calls(">") || term.calls(">=")) {
        const Slot high = slot_of_argument(phrase, is_below ? 1 : 0);
        return apply(Operation::subtract, high, slot_of_argument(phrase, is_below ? 0 : 1));
    }
    const Slot truth = condition(phrase);
    const Slot sign = apply(Operation::subtract, truth, opposite(truth));
    return apply(Operation::multiply, sign,
                 calculation_.constant({std::numeric_limits<double>::infinity()}));
}

Operand Compiler::defined(const Phrase& phrase, const Definition& definition) {
    if (std::ranges::count(open_definitions_, &definition) > 0) {
        throw Error(phrase.place(), quote(definition.name) + " is defined in terms of itself",
                    "give it another name");
    }
    if (open_definitions_.size() == limits::definition_depth) {
        throw Error(phrase.place(),
                    fmt::format("derived columns are nested past the limit of {} levels",
                                limits::definition_depth),
                    "write some of them out");
    }
    open_definitions_.push_back(&definition);
    try {
        Operand operand = compile(whole_of(definition.expression));
        open_definitions_.pop_back();
        return operand;
    } catch (const Error&) {
        open_definitions_.pop_back();
        throw;
    }
}

void Compiler::require_arguments(const Phrase& phrase, std::size_t least, std::size_t most) {
    const std::size_t count = phrase.term.arguments.size();
    if (count < least || count > most) {
        throw Error(phrase.place(),
                    fmt::format("{} has {}", quote(phrase.term.text), count_of(count, "argument")),
                    fmt::format("give it {}", count < least ? least : most));
    }
}

Slot Compiler::rise_of(Slot truth) {
    return apply(Operation::less, apply(Operation::previous, truth), truth);
}

Slot Compiler::fall_of(Slot truth) {
    return apply(Operation::less, truth, apply(Operation::previous, truth));
}

Operand Compiler::call(const Phrase& phrase) {
    if (std::optional<Operand> own = own_call(phrase)) {
        return std::move(*own);
    }
    if (const std::optional<Slot> truth = truth_call(phrase)) {
        return {{*truth}, Operand::Type::truth};
    }
    if (std::optional<Operand> result = arithmetic(phrase)) {
        return std::move(*result);
    }
    return function(phrase);
}

std::optional<Slot> Compiler::truth_call(const Phrase& phrase) {
    const std::string& name = phrase.term.text;
    if (name == "not") {
        return opposite(condition(phrase.argument(0)));
    }
    if (name == "rises" || name == "falls") {
        require_arguments(phrase, 1, 1);
        const Slot value = slot_of_argument(phrase, 0);
        return name == "rises" ? rise_of(value) : fall_of(value);
    }
    if (name == "missing") {
        require_arguments(phrase, 1, 1);
        return all_of(each_part(Operation::missing, compile(phrase.argument(0))).slots);
    }
    if (name == "and" || name == "or") {
        const Slot left = condition(phrase.argument(0));
        return apply(name == "and" ? Operation::both : Operation::either, left,
                     condition(phrase.argument(1)));
    }
    if (name == "==" || name == "!=") {
        return name == "==" ? equality(phrase) : opposite(equality(phrase));
    }
    if (!name.starts_with('<') && !name.starts_with('>')) {
        return std::nullopt;
    }
    const Slot left = slot_of_argument(phrase, 0);
    const Slot right = slot_of_argument(phrase, 1);
    const Operation order = name.ends_with('=') ? Operation::less_or_equal : Operation::less;
    return name.starts_with('<') ? apply(order, left, right) : apply(order, right, left);
}

Slot Compiler::equality(const Phrase& phrase) {
    for (std::size_t side = 0; side < 2; ++side) {
        const Phrase named = phrase.argument(side);
        const Phrase other = phrase.argument(1 - side);
        if (named.term.kind != Term::Kind::name) {
            continue;
        }
        if (other.term.kind == Term::Kind::word) {
            return is_word(named, other.term.text);
        }
        // An id is text, even where it looks like a number.
        if (other.term.kind == Term::Kind::number &&
            equal_ignoring_case(named.term.text, entity_name)) {
            return is_word(named, other.text());
        }
    }
    return all_of(part_by_part(Operation::equal, phrase).slots);
}

Slot Compiler::all_of(std::span<const Slot> truths) {
    Slot all = truths.front();
    for (const Slot truth : truths.subspan(1)) {
        all = apply(Operation::both, all, truth);
    }
    return all;
}

std::optional<Operand> Compiler::arithmetic(const Phrase& phrase) {
    const std::string& name = phrase.term.text;
    if (name == "-" && phrase.term.arguments.size() == 1) {
        return each_part(Operation::negate, compile(phrase.argument(0)));
    }
    if (name == "+" || name == "-") {
        return part_by_part(name == "+" ? Operation::add : Operation::subtract, phrase);
    }
    if (name != "*" && name != "/") {
        return std::nullopt;
    }
    Operand scaled = compile(phrase.argument(0));
    const bool may_end_in_vector = name == "*" && scaled.slots.size() == 1;
    Operand factor = may_end_in_vector ? compile(phrase.argument(1)) : scalar(phrase.argument(1));
    if (factor.slots.size() > 1) {
        std::swap(scaled, factor);
    }
    for (Slot& slot : scaled.slots) {
        slot = apply(name == "*" ? Operation::multiply : Operation::divide, slot, factor.slots[0]);
    }
    return Operand{std::move(scaled.slots)};
}

Operand Compiler::function(const Phrase& phrase) {
    const std::string& name = phrase.term.text;
    const std::size_t count = phrase.term.arguments.size();
    if (name == "min" || name == "max") {
        require_arguments(phrase, 2, SIZE_MAX);
        Slot result = slot_of_argument(phrase, 0);
        for (std::size_t index = 1; index < count; ++index) {
            result = apply(name == "min" ? Operation::least : Operation::greatest, result,
                           slot_of_argument(phrase, index));
        }
        return {{result}};
    }
    if (name == "length") {
        Operand vector;
        for (std::size_t index = 0; index < count; ++index) {
            std::ranges::copy(compile(phrase.argument(index)).slots,
                              std::back_inserter(vector.slots));
        }
        return {{length(vector)}};
    }
    if (name == "distance" || name == "dot") {
        require_arguments(phrase, 2, 2);
        return {{name == "dot" ? total(part_by_part(Operation::multiply, phrase).slots)
                               : length(part_by_part(Operation::subtract, phrase))}};
    }
    if (name != "abs" && name != "sqrt" && name != "prev" && name != "change") {
        throw unknown_function(phrase);
    }
    require_arguments(phrase, 1, 1);
    Operand now = compile(phrase.argument(0));
    if (name == "prev") {
        return {each_part(Operation::previous, now).slots, now.type};
    }
    if (name != "change") {
        return each_part(name == "abs" ? Operation::magnitude : Operation::root, now);
    }
    for (Slot& slot : now.slots) {
        slot = apply(Operation::subtract, slot, apply(Operation::previous, slot));
    }
    return {std::move(now.slots)};
}

Operand Compiler::each_part(Operation operation, Operand operand) {
    for (Slot& slot : operand.slots) {
        slot = apply(operation, slot);
    }
    return {std::move(operand.slots)};
}

Operand Compiler::part_by_part(Operation operation, const Phrase& phrase) {
    std::vector<Slot> left = compile(phrase.argument(0)).slots;
    const std::vector<Slot> right = compile(phrase.argument(1)).slots;
    if (left.size() != right.size()) {
        throw Error(phrase.place(),
                    fmt::format("{} has {}, and {} has {}", quote(phrase.argument(0).text()),
                                count_of(left.size(), "part"), quote(phrase.argument(1).text()),
                                right.size()),
                    "use two numbers, or two vectors of one size");
    }
    for (std::size_t part = 0; part < left.size(); ++part) {
        left[part] = apply(operation, left[part], right[part]);
    }
    return {std::move(left)};
}

/// Adds from the first slot on, since the order decides the bits.
Slot Compiler::total(std::span<const Slot> slots) {
    Slot sum = slots.front();
    for (const Slot slot : slots.subspan(1)) {
        sum = apply(Operation::add, sum, slot);
    }
    return sum;
}

Slot Compiler::length(const Operand& vector) {
    return apply(Operation::root, total(each_part(Operation::multiply, vector).slots));
}

Slot Compiler::slot_of_argument(const Phrase& phrase, std::size_t index) {
    return scalar(phrase.argument(index)).slots.front();
}

}  // namespace ticktape
