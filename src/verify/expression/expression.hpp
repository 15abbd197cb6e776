// The language of rules, derived columns and measures, as it is written.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <ticktape/error.hpp>

#include "base/keyed.hpp"
#include "verify/expression/number.hpp"

namespace ticktape {

struct Term {
    enum class Kind : std::uint8_t {
        number,
        truth,  ///< `true` or `false`, with the number 1 or 0.
        word,   ///< Text in quotes.
        name,
        call,  ///< A function or an operator, with its arguments.
    };

    Kind kind = Kind::number;
    std::string text{};  ///< A word, a name, or in lower case what a call calls.
    Number number{};
    std::vector<Term> arguments{};
    std::size_t begin = 0;  ///< Bytes into the expression.
    std::size_t end = 0;    ///< Bytes into the expression, past the term.
    std::size_t depth = 1;

    [[nodiscard]] bool calls(std::string_view name) const {
        return kind == Kind::call && text == name;
    }
};

class Expression {
public:
    Expression() = default;

    /// Parses `text`. Throws Error.
    Expression(std::string_view text, Location where);

    [[nodiscard]] const Term& root() const { return root_; }
    [[nodiscard]] const Location& where() const { return where_; }

    /// The term as it is written, on one line and safe to print.
    [[nodiscard]] std::string text_of(const Term& term) const;
    [[nodiscard]] const std::string& text() const { return text_of_root_; }

    /// The place for an Error about what starts at `byte`.
    [[nodiscard]] Location place(std::size_t byte) const;

private:
    std::string text_;
    Location where_;
    Term root_;
    std::string text_of_root_;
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
