#include "table/formats/log_reader.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"
#include "table/formats/decoration.hpp"
#include "table/formats/json_line.hpp"
#include "table/formats/layout.hpp"
#include "table/formats/state_block.hpp"
#include "table/reading.hpp"

namespace ticktape {
namespace {

using Kind = RowForm::Kind;

Kind kind_of(const Pair& pair) {
    if (pair.sign == ' ') {
        return Kind::bare;
    }
    return pair.sign == '=' ? Kind::equals : Kind::colon;
}

std::string words_before(const Pair& pair, const PairLine& line) {
    std::string words(line.text().data(), pair.start);
    std::erase_if(words, [](char c) { return !is_letter(c); });
    return words;
}

/// A logger puts its tag before the indentation.
std::size_t indentation_of(std::string_view line, std::string_view tag) {
    constexpr std::size_t tab_width = 8;
    if (!tag.empty() && line.size() > tag.size() && line.starts_with(tag)) {
        line.remove_prefix(tag.size() + (line[tag.size()] == ' ' ? 1 : 0));
    }
    std::size_t width = 0;
    for (; is_space(line.front()); line.remove_prefix(1)) {
        width += line.front() == '\t' ? tab_width : 1;
    }
    return width;
}

class LogReader final : public RowReader {
public:
    LogReader(InputFile file, RowForm form, const TableOptions& options)
        : file_(std::move(file)),
          form_(std::move(form)),
          options_(options),
          location_(file_.whole()),
          log_(location_.source),
          rows_(form_.kind != Kind::json),
          json_(rows_, options),
          pairs_(options, form_.kind == Kind::bare),
          block_(rows_, options, log_) {}

    [[nodiscard]] const std::vector<std::string>& header() const override {
        return rows_.names().header();
    }

    std::optional<FileRow> next_row() override {
        try {
            if (next_ < rows_.size() || read_entry()) {
                return rows_.row(next_++);
            }
        } catch (const Error& error) {
            throw error.at(location_);
        }
        if (!has_had_row_) {
            throw no_rows_found(file_.whole(), options_);
        }
        return std::nullopt;
    }

    [[nodiscard]] bool names_cells() const override { return true; }
    [[nodiscard]] const Location& location() const override { return location_; }
    [[nodiscard]] bool line_is_unfinished() const override { return file_.line_is_unfinished(); }
    [[nodiscard]] const OtherTextLog* other_text() const override { return &log_; }

private:
    /// Fills `rows_` with the next row and what belongs to it, or with a line between rows.
    bool read_entry() {
        while (is_row_waiting_ || read_line()) {
            location_.line = file_.location().line;
            rows_.clear(location_.line);
            next_ = 0;
            if (read_row()) {
                has_had_row_ = true;
                return true;
            }
            rows_.clear(location_.line);
            next_ = 1;
            if (has_had_row_) {
                // Between lines of JSON, even plain words are unusual.
                log_.note_line(trim(line_), location_.line, form_.kind == Kind::json);
                rows_.add_line_between(trim(line_), location_.line);
                return true;
            }
            keep_unless_title();
        }
        return false;
    }

    /// Moves to the next line that is more than decoration.
    bool read_line() {
        while (const std::optional<std::string_view> line = file_.next_line()) {
            line_ = without_decoration(*line, line_scratch_);
            if (!line_.empty()) {
                return true;
            }
        }
        return false;
    }

    /// A line above the first row that gives numbers, such as a seed, is no title. Without a key,
    /// nothing even shows for certain where the rows begin.
    void keep_unless_title() {
        constexpr std::uint64_t most_titles = 3;
        const std::string_view text = trim(line_);
        pairs_.parse(text);
        const auto gives_number = [](const Pair& pair) {
            return pair.sign != ' ' && read_cell_text(pair.value).finite();
        };
        const bool is_object = find_json_object(text) != std::string_view::npos;
        const bool has_digit = std::ranges::any_of(text, is_digit);
        const bool is_data =
            (is_object && has_digit) || (pairs_.prefix().find(' ') == std::string_view::npos &&
                                         std::ranges::any_of(pairs_.pairs(), gives_number));
        if (is_data || (options_.by_row && (++titles_ > most_titles || has_digit))) {
            log_.note_line_above(text, location_.line);
        }
    }

    bool read_row() {
        if (form_.kind == Kind::whole_line) {
            rows_.add(rows_.names().member(NameTree::root, "line"), trim(line_), true);
            return true;
        }
        return form_.kind == Kind::json ? read_object() : read_block();
    }

    bool read_object() {
        const std::size_t start = find_json_object(line_);
        if (start == std::string_view::npos) {
            return false;
        }
        const std::string_view object = line_.substr(start);
        std::size_t length = 0;
        try {
            length = json_.parse(object);
        } catch (const Error&) {
            // A damaged row is refused, unless a crash has cut it off.
            const bool is_row = options_.by_row || mentions_json_key(object, options_);
            const bool is_unclosed =
                std::ranges::count(object, '{') > std::ranges::count(object, '}');
            line_ = line_scratch_ = std::string(line_);
            if (is_row && !(is_unclosed && is_at_end())) {
                throw;
            }
            return false;
        }
        if (!options_.by_row && !json_.has_key()) {
            return false;
        }
        add_tag(line_.substr(0, start));
        if (const std::string_view rest = trim(object.substr(length));
            !rest.empty() && rest != ",") {
            log_.note_within_row(rest, location_.line);
            rows_.add_other(rest, location_.line);
        }
        return true;
    }

    /// Whether the last line has been read. What was read from the file is no longer valid.
    bool is_at_end() {
        constexpr std::size_t most_blanks = 16;
        const std::string_view rest = file_.peek(most_blanks);
        return rest.size() < most_blanks && trim(rest).empty();
    }

    /// A block ends where the next row starts, and that line is left waiting.
    bool read_block() {
        if (!std::exchange(is_row_waiting_, false) && !parse_row_of_pairs()) {
            return false;
        }
        pairs_.move_to(rows_.keep(pairs_.text()));
        const std::string_view tag = add_tag(pairs_.prefix());
        const std::size_t own_indentation = indentation_of(line_, tag);
        has_had_row_ = true;
        block_.start(pairs_, tag, {location_.line, own_indentation});
        bool has_line = !options_.by_row && read_line();
        while (has_line) {
            LinePlace place{file_.location().line, indentation_of(line_, tag)};
            // In a dump of state, something else may have the key's name.
            const bool is_within =
                place.indentation > own_indentation && block_.has_indented_line();
            if (is_within) {
                pairs_.parse(line_);
            } else if (parse_row_of_pairs()) {
                is_row_waiting_ = true;
                break;
            }
            pairs_.move_to(rows_.keep(pairs_.text()));
            has_line = read_line();
            place.next_indentation = has_line ? indentation_of(line_, tag) : 0;
            block_.add(pairs_, place);
        }
        block_.finish();
        return true;
    }

    /// What comes before the first pair of the log's own kind is a logger's prefix.
    bool parse_row_of_pairs() {
        pairs_.parse(line_);
        const std::span<Pair> pairs = pairs_.pairs();
        const auto is_of_form = [this](const Pair& pair) { return kind_of(pair) == form_.kind; };
        const auto key = std::ranges::find_if(pairs, [&](const Pair& pair) {
            return is_of_form(pair) && (options_.by_row || options_.is_key(pair.name));
        });
        if (key == pairs.end() ||
            (form_.kind == Kind::bare && words_before(*key, pairs_) != form_.words_before)) {
            return false;
        }
        if (!options_.by_row) {
            // Among rows that have values, "confirmed tick=5" is only a message.
            has_values_in_rows_ = has_had_row_ ? has_values_in_rows_ : pairs.size() > 1;
            if (has_values_in_rows_ && pairs.size() == 1 && !words_before(*key, pairs_).empty() &&
                !log_.is_usual_tag(pairs_.prefix())) {
                return false;
            }
            key->keep_first_number();
        }
        const auto first = form_.kind == Kind::bare ? key : std::ranges::find_if(pairs, is_of_form);
        pairs_.drop_pairs(static_cast<std::size_t>(first - pairs.begin()));
        return true;
    }

    std::string_view add_tag(std::string_view prefix) {
        const std::string_view tag = prefix.empty() ? prefix : tag_of_row(prefix, tag_scratch_);
        log_.note_tag(tag, location_.line);
        if (!tag.empty()) {
            rows_.add_other(tag, location_.line);
        }
        return tag;
    }

    InputFile file_;
    RowForm form_;
    const TableOptions& options_;
    Location location_;  ///< Of the entry's first line.
    OtherTextLog log_;
    LogRows rows_;
    std::size_t next_ = 1;  ///< Among the entry's rows.
    JsonParser json_;
    PairLine pairs_;
    StateBlock block_;

    std::string_view line_;
    std::string line_scratch_;
    std::string tag_scratch_;
    bool is_row_waiting_ = false;  ///< Whether `line_` starts a row, and `pairs_` has it.
    bool has_had_row_ = false;
    std::uint64_t titles_ = 0;
    bool has_values_in_rows_ = false;  ///< Whether the first row has more than its key.
};

}  // namespace

std::optional<RowForm> form_of_row(std::string_view line, const TableOptions& options) {
    std::string scratch;
    line = without_decoration(line, scratch);
    const std::size_t object = find_json_object(line);
    PairLine pairs(options, true);
    if (const std::string_view before = trim(line.substr(0, object)); !before.empty()) {
        pairs.parse(before);
    }
    const Pair* found = nullptr;
    for (const Pair& pair : pairs.pairs()) {
        const bool fits =
            options.by_row ? pair.sign != ' ' : found == nullptr && options.is_key(pair.name);
        found = fits ? &pair : found;
    }
    const bool is_object = object != std::string_view::npos &&
                           (options.by_row || mentions_json_key(line.substr(object), options));
    if (is_object && (found == nullptr || options.by_row || found->sign == ' ')) {
        return RowForm{Kind::json};
    }
    if (found == nullptr) {
        return std::nullopt;
    }
    return RowForm{kind_of(*found), found->sign == ' ' ? words_before(*found, pairs) : ""};
}

std::unique_ptr<RowReader> rows_of_log(InputFile file, RowForm form, const TableOptions& options) {
    return std::make_unique<LogReader>(std::move(file), std::move(form), options);
}

}  // namespace ticktape
