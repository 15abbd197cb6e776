// From the loosest to the tightest:  or,  and,  not,  < <= > >= == !=,  + -,  * /,  a sign.

#include "verify/expression/expression.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.hpp"
#include "base/limits.hpp"
#include "base/parse.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

bool starts_name(char c) {
    constexpr std::uint8_t first_beyond_ascii = 0x80;
    return is_letter(c) || c == '_' || static_cast<std::uint8_t>(c) >= first_beyond_ascii;
}

bool continues_name(char c) {
    return starts_name(c) || is_digit(c) || c == '.';
}

class Parser {
public:
    Parser(const Expression& expression, std::string_view text)
        : expression_(expression), text_(text) {}

    Term whole() {
        Term term = either();
        if (skip_blanks() < text_.size()) {
            throw unexpected("an operator");
        }
        return term;
    }

private:
    using Level = Term (Parser::*)();

    Term either() { return chain({"or"}, &Parser::both); }
    Term both() { return chain({"and"}, &Parser::negation); }
    Term negation() { return prefixed("not", &Parser::negation, &Parser::comparison); }
    Term sum() { return chain({"+", "-"}, &Parser::product); }
    Term product() { return chain({"*", "/"}, &Parser::signed_value); }
    Term signed_value() { return prefixed("-", &Parser::signed_value, &Parser::value); }

    Term comparison() {
        const auto take_sign = [this] { return take_one_of({"<=", ">=", "==", "!=", "<", ">"}); };
        const std::size_t begin = skip_blanks();
        Term left = sum();
        const std::string_view sign = take_sign();
        if (sign.empty()) {
            return left;
        }
        Term term = call(sign, begin, pair_of(std::move(left), sum()));
        if (const std::size_t second = skip_blanks(); !take_sign().empty()) {
            throw Error(expression_.place(second), "comparisons cannot be chained",
                        "write 'a < b and b < c'");
        }
        return term;
    }

    Term chain(std::initializer_list<std::string_view> signs, Level operand) {
        const std::size_t begin = skip_blanks();
        Term term = (this->*operand)();
        for (std::string_view sign = take_one_of(signs); !sign.empty(); sign = take_one_of(signs)) {
            term = call(sign, begin, pair_of(std::move(term), (this->*operand)()));
        }
        return term;
    }

    Term prefixed(std::string_view sign, Level after_it, Level otherwise) {
        const std::size_t begin = skip_blanks();
        if (!take(sign)) {
            return (this->*otherwise)();
        }
        std::vector<Term> operand;
        operand.push_back(nested(after_it));
        return call(sign, begin, std::move(operand));
    }

    Term nested(Level level) {
        require_shallow(++nesting_, at_);
        Term term = (this->*level)();
        --nesting_;
        return term;
    }

    Term value() {
        const std::size_t begin = skip_blanks();
        const char first = begin < text_.size() ? text_[begin] : '\0';
        if (take("(")) {
            Term inner = nested(&Parser::either);
            require(")");
            return inner;
        }
        if (first == '"' || first == '\'' || first == '`') {
            return quoted(first);
        }
        if (is_digit(first) || first == '.') {
            return number();
        }
        if (!starts_name(first)) {
            throw unexpected("a value");
        }
        const std::string_view name = take_while(continues_name);
        if (take("(")) {
            std::vector<Term> all = arguments(to_lower(name));
            return call(to_lower(name), begin, std::move(all));
        }
        if (equal_ignoring_case(name, "true") || equal_ignoring_case(name, "false")) {
            return leaf({.kind = Term::Kind::truth,
                         .number = {equal_ignoring_case(name, "true") ? 1.0 : 0.0}},
                        begin);
        }
        return leaf({Term::Kind::name, std::string(name)}, begin);
    }

    std::vector<Term> arguments(std::string_view function) {
        std::vector<Term> all;
        // A control is written as in a tape, where `1` is a key.
        if (function == "held" || function == "pressed" || function == "released") {
            const std::size_t begin = skip_blanks();
            std::string control(take_while([](char c) { return c != ')' && !is_space(c); }));
            std::erase_if(control, [](char c) { return c == '"' || c == '\''; });
            all.push_back(leaf({Term::Kind::word, control}, begin));
        } else {
            do {
                all.push_back(nested(&Parser::either));
            } while (take(","));
        }
        require(")");
        return all;
    }

    Term quoted(char mark) {
        const std::size_t begin = at_++;
        const std::string_view inside = take_while([mark](char c) { return c != mark; });
        if (at_ == text_.size()) {
            throw Error(expression_.place(begin), "the quote is not closed", "add its end");
        }
        taken_ = ++at_;
        return leaf({mark == '`' ? Term::Kind::name : Term::Kind::word, std::string(inside)},
                    begin);
    }

    Term number() {
        const std::size_t begin = at_;
        take_while(continues_name);
        if (to_lower(text_[at_ - 1]) == 'e' && (take("-") || take("+"))) {
            take_while(continues_name);
        }
        const Number value = blame(expression_.place(begin), [&] {
            return read_number(text_.substr(begin, at_ - begin), "the number");
        });
        return leaf({.number = value}, begin);
    }

    [[nodiscard]] Term leaf(Term term, std::size_t begin) const {
        term.begin = begin;
        term.end = taken_;
        return term;
    }

    static std::vector<Term> pair_of(Term left, Term right) {
        std::vector<Term> pair;
        pair.push_back(std::move(left));
        pair.push_back(std::move(right));
        return pair;
    }

    [[nodiscard]] Term call(std::string_view name, std::size_t begin, std::vector<Term> all) const {
        Term term = leaf({Term::Kind::call, std::string(name), {}, std::move(all)}, begin);
        term.depth = std::ranges::max_element(term.arguments, {}, &Term::depth)->depth + 1;
        require_shallow(term.depth, begin);
        return term;
    }

    void require_shallow(std::size_t depth, std::size_t at) const {
        if (depth > limits::expression_depth) {
            throw Error(expression_.place(at),
                        fmt::format("it is past the limit of {} levels", limits::expression_depth),
                        "give a part of it a name under [columns]");
        }
    }

    std::size_t skip_blanks() {
        while (at_ < text_.size() && is_space(text_[at_])) {
            ++at_;
        }
        return at_;
    }

    template <class Test>
    std::string_view take_while(Test test) {
        const std::size_t begin = at_;
        while (at_ < text_.size() && test(text_[at_])) {
            ++at_;
        }
        taken_ = at_;
        return text_.substr(begin, at_ - begin);
    }

    bool take(std::string_view token) {
        const std::string_view rest = text_.substr(skip_blanks());
        const bool goes_on = starts_name(token.front()) && rest.size() > token.size() &&
                             continues_name(rest[token.size()]);
        if (goes_on || !starts_with_ignoring_case(rest, token)) {
            return false;
        }
        taken_ = at_ += token.size();
        return true;
    }

    /// The token that comes next, or an empty view if none of `tokens` does.
    std::string_view take_one_of(std::initializer_list<std::string_view> tokens) {
        for (const std::string_view token : tokens) {
            if (take(token)) {
                return token;
            }
        }
        return {};
    }

    void require(std::string_view token) {
        if (!take(token)) {
            throw unexpected(quote(token));
        }
    }

    [[nodiscard]] Error unexpected(std::string_view wanted) const {
        constexpr auto slips = std::to_array<std::pair<char, std::string_view>>(
            {{'=', "compare with =="},
             {'&', "write 'and'"},
             {'|', "write 'or'"},
             {'!', "write 'not'"},
             {',', "write numbers with a decimal point"}});
        std::string_view rest = text_.substr(at_);
        std::string_view remedy = "put a name that has other signs in it between backticks";
        for (const auto& [sign, advice] : slips) {
            if (rest.starts_with(sign)) {
                remedy = advice;
            }
        }
        if (rest.empty()) {
            return {expression_.place(at_), fmt::format("it ends where {} should follow", wanted),
                    "add it"};
        }
        return {expression_.place(at_),
                fmt::format("expected {}, but found {}", wanted, quote(take_word(rest))), remedy};
    }

    const Expression& expression_;
    std::string_view text_;
    std::size_t at_ = 0;
    std::size_t taken_ = 0;  ///< The end of the last token.
    std::size_t nesting_ = 0;
};

std::string on_one_line(std::string_view text) {
    return without_controls(fmt::format("{}", fmt::join(words(text), " ")));
}

}  // namespace

Expression::Expression(std::string_view text, Location where)
    : text_(text), where_(std::move(where)) {
    if (text.size() > limits::expression_bytes) {
        throw Error(
            where_,
            fmt::format("the expression is past the limit of {} bytes", limits::expression_bytes),
            "give a part of it a name under [columns]");
    }
    root_ = Parser(*this, text_).whole();
    text_of_root_ = text_of(root_);
}

std::string Expression::text_of(const Term& term) const {
    return on_one_line(std::string_view(text_).substr(term.begin, term.end - term.begin));
}

Location Expression::place(std::size_t byte) const {
    std::size_t number = 1;
    for (std::string_view before = std::string_view(text_).substr(0, byte); !before.empty();
         ++number) {
        take_character(before);
    }
    return {located_message(
        where_, fmt::format("at character {} of {}", number, quote(on_one_line(text_))))};
}

void define(NamedItems<Definition>& definitions, std::string_view assignment,
            const Location& where) {
    const auto [name, text] = read_pair(assignment, '=', "NAME=EXPRESSION");
    const bool is_plain = starts_name(name.front()) && std::ranges::all_of(name, continues_name);
    constexpr auto reserved =
        std::to_array<std::string_view>({"and", "or", "not", "true", "false", "tick", "entity"});
    if (!is_plain || std::ranges::count(reserved, to_lower(name)) > 0) {
        throw Error(
            quote(name) + " cannot be a name",
            "write NAME=EXPRESSION, with a new word of letters, digits, dots and underscores");
    }
    definitions.obtain(name, where).expression = Expression(text, where);
}

}  // namespace ticktape
