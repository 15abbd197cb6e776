// A line of a log as its pairs, such as `hp=3`, `hp: 3` or `unit 7`, and the text around them.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "table/table_options.hpp"

namespace ticktape {

struct Pair {
    std::string_view name;
    std::string_view value;  ///< Without quotes, and without the punctuation that follows.
    std::string_view after;  ///< The text up to the next pair, without blanks and one separator.
    const char* start;
    char sign;  ///< `=`, `:`, or a blank between a word and a number.
    bool is_quoted = false;

    /// Moves all but the first word of the value to `after`, if that word is a number.
    void keep_first_number();
};

/// A value runs up to the next pair. Each byte of the line is in its prefix or in a pair, or else
/// it is a blank, a sign, a quote or the separator after a value.
class PairLine {
public:
    /// `options` must outlive the line. With `has_bare_key`, the key needs no sign, as in `Frame
    /// 5`.
    PairLine(const TableOptions& options, bool has_bare_key)
        : options_(options), has_bare_key_(has_bare_key) {}

    /// `line` is not blank, and has no decoration. The results refer to it.
    void parse(std::string_view line);

    /// Makes the results refer to a copy of `text()`.
    void move_to(std::string_view copy);

    /// Makes the first `count` pairs a part of the prefix.
    void drop_pairs(std::size_t count);

    /// The line without its indentation.
    [[nodiscard]] std::string_view text() const { return text_; }

    /// The text before the first pair, or all of it.
    [[nodiscard]] std::string_view prefix() const;

    [[nodiscard]] std::span<Pair> pairs() { return pairs_; }
    [[nodiscard]] std::span<const Pair> pairs() const { return pairs_; }

private:
    /// A name and its sign.
    struct Head {
        std::size_t name_start = 0;
        std::size_t name_end = 0;
        std::size_t value_start = 0;
        char sign = 0;  ///< 0 if no pair starts here.
    };

    [[nodiscard]] char at(std::size_t index) const {
        return index < text_.size() ? text_[index] : '\0';
    }
    [[nodiscard]] std::string_view name_of(const Head& head) const {
        return text_.substr(head.name_start, head.name_end - head.name_start);
    }
    [[nodiscard]] std::size_t after_blanks(std::size_t index) const;
    [[nodiscard]] Head head_at(std::size_t start) const;
    [[nodiscard]] bool surely_starts_pair(std::size_t start) const;
    [[nodiscard]] std::size_t end_of_numbers(const Head& head, bool is_key) const;
    [[nodiscard]] std::size_t next_start(std::size_t index) const;
    [[nodiscard]] bool is_only_label(std::size_t start, const Head& head) const;
    std::size_t try_pair(std::size_t start);
    std::size_t try_bare_pair(std::size_t start, const Head& head);
    void end_last_pair(std::size_t end);

    const TableOptions& options_;
    bool has_bare_key_;
    std::string_view text_;
    std::vector<Pair> pairs_;
    std::size_t message_start_ = 0;  ///< After a logger's level and name.
    std::size_t value_start_ = 0;    ///< Of the last pair.
    std::size_t value_end_ = 0;      ///< Up to here, the text is surely of the last pair's value.
    char separator_ = 0;             ///< What has followed a value of this line.
};

}  // namespace ticktape
