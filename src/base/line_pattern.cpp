// PCRE2 has two matchers, and each answers where the other cannot. The automaton follows all ways
// to match at once, so a pattern such as `(\w+ ?)+ failed` costs it little, while backtracking
// takes exponential time. But only backtracking knows back-references.
//
// PCRE2's own limit on steps starts again at each byte of the line, and does not count the bytes
// that a repeat runs over. So it bounds no time, and a callout watches the clock instead.

#include "base/line_pattern.hpp"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <algorithm>
#include <array>
#include <new>
#include <utility>

#include <fmt/format.h>
#include <pcre2.h>

#include <ticktape/error.hpp>

#include "base/limits.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

enum class Matcher : std::uint8_t { automaton, backtracking };

/// Frees one of PCRE2's objects with `release`.
template <class Object, void (*release)(Object*)>
using Owned = std::unique_ptr<Object, std::integral_constant<decltype(release), release>>;

using Code = Owned<pcre2_code, pcre2_code_free>;

PCRE2_SPTR bytes_of(std::string_view text) {
    return reinterpret_cast<PCRE2_SPTR>(text.data());
}

/// To JavaScript, the `\h` of `data\hero` is an `h`. To PCRE2 it is a blank, and the line is
/// missed.
void require_shared_escapes(std::string_view text) {
    constexpr std::string_view only_in_pcre2 = "aeghkopzACEGHKNPQRVXZ";
    for (std::size_t at = text.find('\\'); at < text.size() - 1; at = text.find('\\', at + 2)) {
        if (only_in_pcre2.find(text[at + 1]) != std::string_view::npos) {
            throw Error(
                fmt::format("{} has the unknown escape {}", quote(text), text.substr(at, 2)),
                "write two backslashes for one that stands for itself");
        }
    }
}

Code compile(std::string_view text) {
    require_shared_escapes(text);
    constexpr std::uint32_t as_in_javascript =
        PCRE2_ALT_BSUX | PCRE2_ALLOW_EMPTY_CLASS | PCRE2_MATCH_UNSET_BACKREF;
    std::uint32_t options = as_in_javascript | PCRE2_NEVER_UTF | PCRE2_AUTO_CALLOUT;
    // After a look-ahead, PCRE2 10.42 skips some places where a match starts: it does not find
    // `(?=a) ?a` in "a".
    if (text.find("(?=") != std::string_view::npos) {
        options |= PCRE2_NO_START_OPTIMIZE;
    }
    int error = 0;
    std::size_t offset = 0;
    Code code(pcre2_compile(bytes_of(text), text.size(), options, &error, &offset, nullptr));
    if (!code) {
        std::array<char, 256> reason{};
        pcre2_get_error_message(error, reinterpret_cast<PCRE2_UCHAR*>(reason.data()),
                                reason.size());
        throw Error(fmt::format("{} is no regular expression ({})", quote(text), reason.data()),
                    "put a backslash before each of ()[]{}*+?|^$. that stands for itself");
    }
    return code;
}

/// PCRE2 also takes Perl's atomic groups, to which its automaton gives another meaning.
bool may_have_atomic_group(std::string_view text) {
    constexpr std::array<std::string_view, 6> signs = {"(?>", "(*", "++", "*+", "?+", "}+"};
    return std::ranges::any_of(
        signs, [&](std::string_view sign) { return text.find(sign) != std::string_view::npos; });
}

struct Deadline {
    double seconds = 0;
    Stopwatch stopwatch{};
    std::uint64_t steps = 0;
};

/// PCRE2 calls this before each item of the pattern. A negative result ends the search.
int stop_at_deadline(pcre2_callout_block* /*block*/, void* data) {
    constexpr std::uint64_t steps_between_looks = 64;
    Deadline& deadline = *static_cast<Deadline*>(data);
    const bool is_late = ++deadline.steps % steps_between_looks == 0 &&
                         deadline.stopwatch.seconds() > deadline.seconds;
    return is_late ? PCRE2_ERROR_CALLOUT : 0;
}

Match search_with(Matcher matcher, const pcre2_code* code, std::string_view line) {
    const Owned<pcre2_match_data, pcre2_match_data_free> found(pcre2_match_data_create(1, nullptr));
    const Owned<pcre2_match_context, pcre2_match_context_free> context(
        pcre2_match_context_create(nullptr));
    if (!found || !context) {
        throw std::bad_alloc();
    }
    const double mebibytes = static_cast<double>(line.size()) / limits::mebibyte;
    Deadline deadline{limits::pattern_seconds * (1 + mebibytes)};
    pcre2_set_callout(context.get(), stop_at_deadline, &deadline);
    pcre2_set_heap_limit(context.get(), limits::pattern_memory_bytes / 1024);

    std::array<int, 4096> states;  // PCRE2 writes each before it reads it.
    const int result =
        matcher == Matcher::automaton
            ? pcre2_dfa_match(code, bytes_of(line), line.size(), 0, 0, found.get(), context.get(),
                              states.data(), states.size())
            : pcre2_match(code, bytes_of(line), line.size(), 0, 0, found.get(), context.get());
    if (result >= 0) {
        return Match::yes;
    }
    return result == PCRE2_ERROR_NOMATCH ? Match::no : Match::undecided;
}

}  // namespace

struct LinePattern::Compiled {
    Code code;
    bool suits_automaton;
};

LinePattern::LinePattern(std::string text) : text_(std::move(text)) {
    if (text_.empty() || text_.size() > limits::pattern_bytes) {
        throw Error(fmt::format("a pattern has from 1 to {} bytes, and this has {}",
                                limits::pattern_bytes, text_.size()),
                    "write a regular expression, such as 'ERROR|assert'");
    }
    compiled_ =
        std::make_shared<const Compiled>(Compiled{compile(text_), !may_have_atomic_group(text_)});
}

Match LinePattern::search(std::string_view line) const {
    const pcre2_code* const code = compiled_->code.get();
    const Match match =
        compiled_->suits_automaton ? search_with(Matcher::automaton, code, line) : Match::undecided;
    return match != Match::undecided ? match : search_with(Matcher::backtracking, code, line);
}

}  // namespace ticktape
