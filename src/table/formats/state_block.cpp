#include "table/formats/state_block.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/text.hpp"
#include "table/formats/decoration.hpp"
#include "table/reading.hpp"

namespace ticktape {
namespace {

/// The name in `Position:`, `[physics]` or `max speed`. Empty if the text is no such name.
std::string_view label_in(std::string_view text) {
    text.remove_suffix(text.ends_with(':') ? 1 : 0);
    if (text.starts_with('[') && text.ends_with(']')) {
        text = text.substr(1, text.size() - 2);
    }
    const auto is_in_label = [](char c) {
        return is_letter(c) || is_digit(c) || c == '_' || c == '.' || c == ' ';
    };
    const bool is_label =
        !text.empty() && is_letter(text.front()) && std::ranges::all_of(text, is_in_label);
    return is_label ? trim(text) : std::string_view();
}

bool has_sign(const Pair& pair) {
    return pair.sign != ' ';
}

/// Whether the line starts as `Unit 7:` does.
bool is_section(const PairLine& line) {
    if (line.pairs().empty() || has_sign(line.pairs().front())) {
        return false;
    }
    const std::string_view id = line.pairs().front().value;
    return line.text()
        .substr(static_cast<std::size_t>(id.data() + id.size() - line.text().data()))
        .starts_with(':');
}

/// Such as `hp=3` or `pos: (1, 2)`, and unlike `Saved: slot three`.
bool is_plain_pair(const Pair& pair) {
    const bool is_phrase = !pair.is_quoted && pair.value.find(' ') != std::string_view::npos &&
                           is_letter(pair.value.back());
    return !is_phrase && std::ranges::none_of(pair.after, is_letter);
}

/// A name in the plural has a count, as in `units: 12`, and a real or a vector is a measure.
bool can_be_id(const Pair& pair) {
    return !pair.value.empty() && to_lower(pair.name.back()) != 's' &&
           read_cell_text(pair.value).kind != CellKind::real &&
           (pair.is_quoted || pair.value.find_first_of(" ,(") == std::string_view::npos);
}

}  // namespace

void StateBlock::start(PairLine& line, std::string_view tag, const LinePlace& place) {
    tag_ = tag;
    scopes_.assign(1, {place.indentation});
    expects_state_ = line.pairs().size() == 1;
    has_indented_line_ = false;
    for (const Pair& pair : line.pairs()) {
        add_pair(pair, NameTree::root, place.number);
    }
}

void StateBlock::add(PairLine& line, const LinePlace& line_place) {
    LinePlace place = line_place;
    std::string_view prefix = line.prefix();
    const bool has_tag = !tag_.empty() && prefix.starts_with(tag_);
    if (has_tag) {
        prefix = trim(prefix.substr(tag_.size()));
    }
    // The dash of a list's item counts as indentation, so the item's further lines are its
    // siblings.
    const bool is_item = (prefix == "-" || prefix.starts_with("- ")) && !line.pairs().empty();
    if (is_item) {
        prefix = trim(prefix.substr(1));
        place.indentation += 2;
    }
    const auto is_phase = [this](const Pair& pair) { return options_.is_phase(pair.name); };
    const bool names_phase = std::ranges::any_of(line.pairs(), is_phase);
    const bool names_entity = is_item || is_section(line) || id_in(line.pairs()) != nullptr;
    while (scopes_.size() > 1 && scopes_.back().indentation >= place.indentation) {
        const Scope& last = scopes_.back();
        const bool ends_it = names_phase || (names_entity && last.stretch.id);
        if (last.takes_siblings && last.indentation == place.indentation && !ends_it) {
            break;
        }
        close();
    }
    has_indented_line_ = has_indented_line_ || place.indentation > scopes_.front().indentation;
    if (!is_state(line, prefix, place)) {
        log_.note_line(line.text(), place.number, false);
        const bool is_within =
            scopes_.size() > 1 || place.indentation > scopes_.front().indentation;
        if (is_within && !scopes_.back().is_chatter) {
            rows_.add_other(line.text(), place.number);
        } else {
            rows_.add_line_between(line.text(), place.number);
        }
        if (place.has_children()) {
            open({.indentation = place.indentation, .is_chatter = true});
        }
        return;
    }
    expects_state_ = true;
    if (has_tag) {
        rows_.add_other(tag_, place.number);
    }
    if (line.pairs().empty()) {
        add_heading(prefix, place);
    } else if (prefix.empty() && has_sign(line.pairs().front()) && !names_entity && !names_phase &&
               !place.has_children()) {
        for (const Pair& pair : line.pairs()) {
            add_pair(pair, scopes_.back().path, place.number);
        }
    } else {
        add_pairs(line, prefix, place);
    }
}

void StateBlock::finish() {
    while (scopes_.size() > 1) {
        close();
    }
}

/// Games print much else between their rows. So a line that is not indented has to look the part,
/// unless the row is plainly a heading.
bool StateBlock::is_state(const PairLine& line, std::string_view prefix,
                          const LinePlace& place) const {
    const std::span<const Pair> pairs = line.pairs();
    if (scopes_.back().is_chatter) {
        return false;
    }
    const bool is_expected = expects_state_ || place.indentation > scopes_.front().indentation;
    if (pairs.empty()) {
        const bool is_message = is_log_level(prefix.substr(0, prefix.find(':')));
        const bool is_name = prefix.ends_with(':') && prefix.find(' ') == std::string_view::npos;
        return place.has_children() && !is_message && (is_expected || is_name);
    }
    if (!has_sign(pairs.back())) {
        return (is_expected || place.has_children()) && std::ranges::all_of(pairs, is_plain_pair);
    }
    const std::string_view label = label_in(prefix);
    const bool has_name = pairs.size() > 1 && !label.empty() &&
                          label.find(' ') == std::string_view::npos && !is_log_level(label);
    return is_expected ||
           ((prefix.empty() || has_name) && std::ranges::all_of(pairs, is_plain_pair));
}

/// The pair that has the name of an id, if there is one.
const Pair* StateBlock::id_in(std::span<const Pair> pairs) const {
    const Pair* found = nullptr;
    for (const Pair& pair : pairs) {
        const auto is_called = [&pair](std::string_view name) {
            return !pair.value.empty() && equal_ignoring_case(pair.name, name);
        };
        if (is_called(options_.entity) ||
            (found == nullptr && (is_called("id") || is_called(entity_name)))) {
            found = &pair;
        }
    }
    return found;
}

void StateBlock::add_pairs(PairLine& line, std::string_view prefix, const LinePlace& place) {
    NameTree& names = rows_.names();
    const std::span<Pair> pairs = line.pairs();
    Pair& first = pairs.front();
    Scope scope{place.indentation, scopes_.back().path, rows_.start_stretch()};
    if (const std::string_view label = label_in(prefix); !label.empty()) {
        scope.path = names.member(scope.path, label);
    } else {
        add_other(prefix, place.number);
    }
    const Path outer = scope.path;
    const Pair* id = id_in(pairs);
    const bool is_heading =
        place.has_children() || is_section(line) || (!has_sign(first) && has_sign(pairs.back()));
    if (is_heading || id == &first) {
        first.keep_first_number();
    }
    if (is_heading && id == nullptr && !options_.is_phase(first.name)) {
        id = can_be_id(first) ? &first : nullptr;
        scope.path = id != nullptr || pairs.size() == 1 ? names.member(outer, first.name) : outer;
    }
    for (const Pair& pair : pairs) {
        const std::size_t index =
            add_pair(pair, &pair == &first ? outer : scope.path, place.number);
        if (&pair == id) {
            scope.stretch.id = index;
        } else if (options_.is_phase(pair.name) && !pair.value.empty()) {
            scope.stretch.phase = index;
        }
    }
    const bool is_part = scope.stretch.id || scope.stretch.phase;
    scope.takes_siblings = is_part && pairs.size() == 1 && !place.has_children();
    if (is_part || place.has_children()) {
        open(scope);
    }
}

/// A line without pairs that has children. One with a number, such as `12 tank (red)`, is taken for
/// an entity.
void StateBlock::add_heading(std::string_view text, const LinePlace& place) {
    Scope scope{place.indentation, scopes_.back().path, rows_.start_stretch()};
    const std::string_view name = trim(text.substr(0, text.find('(')));
    if (const std::string_view label = label_in(text); !label.empty()) {
        scope.path = rows_.names().member(scope.path, label);
        scope.label = {text, place.number};
    } else if (std::ranges::any_of(name, is_digit)) {
        scope.stretch.id = rows_.add(rows_.names().member(scope.path, "id"), name);
        add_other(trim(text.substr(name.size())), place.number);
    } else {
        add_other(text, place.number);
    }
    open(scope);
}

std::size_t StateBlock::add_pair(const Pair& pair, Path parent, std::uint64_t line) {
    const std::size_t index =
        rows_.add(rows_.names().member(parent, pair.name), pair.value, pair.is_quoted);
    add_other(pair.after, line);
    return index;
}

void StateBlock::add_other(std::string_view text, std::uint64_t line) {
    if (!text.empty()) {
        log_.note_within_row(text, line);
        rows_.add_other(text, line);
    }
}

void StateBlock::open(const Scope& scope) {
    if (scopes_.size() > limits::log_depth) {
        throw nested_too_deeply();
    }
    scopes_.push_back(scope);
}

void StateBlock::close() {
    const Scope& scope = scopes_.back();
    if (scope.stretch.id || scope.stretch.phase) {
        rows_.make_part(scope.stretch);
    } else if (!scope.label.text.empty() && !rows_.has_values(scope.stretch)) {
        add_other(scope.label.text, scope.label.line);
    }
    scopes_.pop_back();
}

}  // namespace ticktape
