#include <array>
#include <regex>
#include <string>

#include "base/line_pattern.hpp"
#include "base/random.hpp"
#include "support/catch.hpp"

namespace ticktape::testing {
namespace {

Match search(const std::string& pattern, const std::string& line) {
    return LinePattern(pattern).search(line);
}

std::string repeated(std::string_view text, std::size_t times) {
    std::string all;
    for (std::size_t i = 0; i < times; ++i) {
        all += text;
    }
    return all;
}

template <std::size_t count>
std::string one_of(const std::array<const char*, count>& choices, Random& random) {
    return choices[random.next() % count];
}

/// A pattern with groups that are nested up to `depth` deep.
std::string random_pattern(Random& random, std::int32_t depth) {
    constexpr std::array atoms = {"a", "b", " ", ".", "\\w", "[^a]", "\\s"};
    constexpr std::array repeats = {"", "", "", "*", "+", "?", "{1,2}", "*?", "+?"};
    constexpr std::array anchors = {"^", "$", "\\b", "\\B", "(?!.*b)", "(?=a )"};
    std::string pattern;
    for (std::int64_t left = random.between(1, 3); left > 0; --left) {
        if (random.one_in(6)) {
            pattern += one_of(anchors, random);
            continue;
        }
        if (depth > 0 && random.one_in(3)) {
            pattern += "(" + random_pattern(random, depth - 1);
            pattern += random.one_in(2) ? "|" + random_pattern(random, depth - 1) + ")" : ")";
        } else {
            pattern += one_of(atoms, random);
        }
        pattern += one_of(repeats, random);
    }
    return pattern;
}

TEST_CASE("A pattern matches short lines as the C++ library's ECMAScript engine does") {
    Random random(25);
    for (std::int32_t round = 0; round < 2000; ++round) {
        const std::string text = random_pattern(random, 1);
        const LinePattern pattern(text);
        const std::regex oracle(text);
        for (std::int32_t trial = 0; trial < 10; ++trial) {
            std::string line;
            for (std::int64_t left = random.between(1, 6); left > 0; --left) {
                line += "aab !"[random.next() % 5];
            }
            CAPTURE(text, line);
            REQUIRE(pattern.search(line) ==
                    (std::regex_search(line, oracle) ? Match::yes : Match::no));
        }
    }
}

TEST_CASE("Nested repeats give the right answer on an ordinary line") {
    const std::string line = "Loaded level forest_02 with 1200 entities and 35 lights in total.";
    CHECK(search(R"((\w+ ?)+ failed)", line) == Match::no);
    CHECK(search(R"((\w+ ?)+ failed)", line + " Then the sound failed") == Match::yes);
}

TEST_CASE("A long line is searched as a whole") {
    for (std::size_t before = 990; before < 1010; ++before) {
        const std::string line = repeated("y ", before) + " errors: 0 " + repeated("y ", 1000);
        CHECK(search(R"(\berror\b)", line) == Match::no);
    }
    const std::string line = "ERROR " + std::string(100'000, 'x') + " fatal";
    CHECK(search("ERROR.*fatal", line) == Match::yes);
    CHECK(search("^ERROR (x|y)+ fatal$", line) == Match::yes);
    CHECK(search("^x|x$", line) == Match::no);
    CHECK(search("^ERROR (?!.*fatal)", line) == Match::no);
}

TEST_CASE("Look-ahead, back-references and atomic groups have their usual meaning") {
    CHECK(search("^ERROR: (?!.*locale)", "ERROR: no such node") == Match::yes);
    CHECK(search("^ERROR: (?!.*locale)", "ERROR: unsupported locale 'C'") == Match::no);
    CHECK(search(R"(\b(\w+) \1\b)", "it is is so") == Match::yes);
    CHECK(search(R"(\b(\w+) \1\b)", "it is so") == Match::no);
    CHECK(search("(?=a) ?a", "a") == Match::yes);
    CHECK(search("(?>a|ab)b", "ab") == Match::yes);
    CHECK(search(R"(\u0041[^]\x42)", std::string("\xff"
                                                 "A\0B",
                                                 4)) == Match::yes);
}

TEST_CASE("A search that would not end is undecided") {
    // The first has 2^60 ways to fail at one place. The second has few at each of very many.
    CHECK(search(R"(^(a+)+\1b)", std::string(60, 'a') + "!b") == Match::undecided);
    CHECK(search(R"((a+)+\1b)", repeated(std::string(18, 'a') + "!", 5000) + "b") ==
          Match::undecided);
}

TEST_CASE("A pattern that is no regular expression is refused with the reason") {
    CHECK_THROWS_WITH(LinePattern("("), has("'(' is no regular") && has("parenthesis"));
    CHECK_THROWS_WITH(LinePattern("a{1,18446744073709551617}"), has("too big"));
    CHECK_THROWS_WITH(LinePattern(R"(data.\hero)"), has(R"(unknown escape \h)"));
    CHECK(search(R"(data\\hero)", R"(cannot open data\hero.png)") == Match::yes);
    CHECK_THROWS_WITH(LinePattern(""), has("from 1 to 1000 bytes"));
    CHECK_THROWS_WITH(LinePattern(std::string(1001, 'a')), has("this has 1001"));
}

}  // namespace
}  // namespace ticktape::testing
