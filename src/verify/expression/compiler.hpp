// From an expression's operators and functions to the steps of a calculation.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "verify/expression/calculation.hpp"
#include "verify/expression/expression.hpp"

namespace ticktape {

/// What a term comes to.
struct Operand {
    enum class Type : std::uint8_t {
        number,
        truth,
        unknown,  ///< A column that may be a number or a flag.
    };

    std::vector<Slot> slots;  ///< One slot, or one for each part of a vector.
    Type type = Type::number;
};

/// A term, and the expression that it is in.
struct Phrase {
    const Expression& expression;
    const Term& term;

    [[nodiscard]] Phrase argument(std::size_t index) const {
        return {expression, term.arguments[index]};
    }
    [[nodiscard]] std::string text() const { return expression.text_of(term); }
    [[nodiscard]] Location place() const { return expression.place(term.begin); }
};

inline Phrase whole_of(const Expression& expression) {
    return {expression, expression.root()};
}

/// What names mean is left to a subclass. The functions throw Error, which names the place.
class Compiler {
public:
    explicit Compiler(Calculation& calculation) : calculation_(calculation) {}
    Compiler(const Compiler&) = delete;
    Compiler& operator=(const Compiler&) = delete;
    virtual ~Compiler() = default;

    Operand compile(const Phrase& phrase);

    /// Compiles a phrase that may not be a vector.
    Operand scalar(const Phrase& phrase);

    /// Compiles a phrase that has to be true or false.
    Slot condition(const Phrase& phrase);

    /// How far a condition is from being false: negative if it is, and infinite if no number tells.
    Slot margin(const Phrase& phrase);

protected:
    virtual Operand name(const Phrase& phrase) = 0;

    /// Compiles a call of one of the subclass's own functions. Nothing for any other call.
    virtual std::optional<Operand> own_call(const Phrase& phrase) = 0;

    /// Whether the cell that `named` stands for is `word`.
    virtual Slot is_word(const Phrase& named, std::string_view word) = 0;

    /// Told of each term but a constant, after the terms within it.
    virtual void note(const Phrase& /*phrase*/, const Operand& /*operand*/) {}

    /// Compiles the expression that the name in `phrase` stands for.
    Operand defined(const Phrase& phrase, const Definition& definition);

    static void require_arguments(const Phrase& phrase, std::size_t least, std::size_t most);

    Slot apply(Operation operation, Slot a, Slot b) { return calculation_.apply(operation, a, b); }
    Slot apply(Operation operation, Slot a) { return calculation_.apply(operation, a); }
    Slot opposite(Slot truth) { return apply(Operation::opposite, truth); }
    Slot rise_of(Slot truth);
    Slot fall_of(Slot truth);

private:
    Operand call(const Phrase& phrase);
    std::optional<Slot> truth_call(const Phrase& phrase);
    Slot equality(const Phrase& phrase);
    std::optional<Operand> arithmetic(const Phrase& phrase);
    Operand function(const Phrase& phrase);
    Operand each_part(Operation operation, Operand operand);
    Operand part_by_part(Operation operation, const Phrase& phrase);
    Slot all_of(std::span<const Slot> truths);
    Slot total(std::span<const Slot> slots);
    Slot length(const Operand& vector);
    Slot slot_of_argument(const Phrase& phrase, std::size_t index);

    Calculation& calculation_;
    std::vector<const Definition*> open_definitions_;
};

/// Whether a function reads the input or the tick before.
bool is_about_ticks(std::string_view function);

/// `highest` and the like, which only a measure has.
std::span<const std::string_view> reduction_names();

}  // namespace ticktape
