// The language of rules, derived columns and measures, as it is written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <ticktape/error.hpp>

#include "base/keyed.hpp"

namespace ticktape {

struct Term {
    enum class Kind : std::uint8_t {
        number,
        truth,  ///< Its number is 1 or 0.
        word,   ///< In quotes.
        name,
        call,  ///< Of a function or an operator.
    };

    Kind kind = Kind::number;
    std::string text{};  ///< The word or the name; that of a call is in lower case.
    double number = 0;
    std::vector<Term> arguments{};
    std::size_t begin = 0;  ///< Bytes into the expression.
    std::size_t end = 0;
    std::size_t depth = 1;

    [[nodiscard]] bool calls(std::string_view name) const {
        return kind == Kind::call && text == name;
    }
};

class Expression {
public:
    Expression() = default;

    /// Throws Error.
    Expression(std::string_view text, Location where);

    [[nodiscard]] const Term& root() const { return root_; }
    [[nodiscard]] const Location& where() const { return where_; }

    /// On one line, and safe to print.
    [[nodiscard]] std::string text_of(const Term& term) const;
    [[nodiscard]] std::string text() const { return text_of(root_); }

    /// For an Error about what starts at that byte.
    [[nodiscard]] Location place(std::size_t byte) const;

private:
    std::string text_;
    Location where_;
    Term root_;
};

struct Definition {
    std::string name;
    Location where;
    Expression expression;
};

/// The names that a scenario gives to expressions.
struct Definitions {
    NamedItems<Definition> columns;
    NamedItems<Definition> measures;
};

/// Takes `NAME=EXPRESSION`. Throws Error.
void define(NamedItems<Definition>& definitions, std::string_view assignment,
            const Location& where);

}  // namespace ticktape
