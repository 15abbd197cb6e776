#include "verify/diff/pairing.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/text.hpp"

namespace ticktape {
namespace {

bool is_under(std::string_view name, std::string_view stem) {
    return name.size() > stem.size() && name[stem.size()] == '.' &&
           starts_with_ignoring_case(name, stem);
}

bool any_selects(const std::vector<std::string>& patterns, const ColumnMatch& match) {
    return std::ranges::any_of(
        patterns, [&](const std::string& pattern) { return match.is_selected_by(pattern); });
}

}  // namespace

bool ColumnMatch::is_selected_by(std::string_view pattern) const {
    return (index[0] != no_column && selects(pattern, names[0])) ||
           (index[1] != no_column && selects(pattern, names[1]));
}

ColumnMatcher::ColumnMatcher(Both<const FileColumns*> columns, std::vector<Rename> renames)
    : columns_(columns), renames_(std::move(renames)) {
    for (auto& [from, to] : renames_) {
        if (!(has_stem(0, from) && has_stem(1, to)) && has_stem(0, to) && has_stem(1, from)) {
            std::swap(from, to);
        }
    }
}

std::vector<std::size_t> ColumnMatcher::update() {
    std::vector<std::size_t> touched;
    for (std::size_t side = 0; side < 2; ++side) {
        std::vector<std::size_t> free;
        for (; seen_[side] < columns_[side]->size(); ++seen_[side]) {
            const ColumnRole role = (*columns_[side])[seen_[side]].role;
            if (role != ColumnRole::key && role != ColumnRole::other_lines) {
                free.push_back(seen_[side]);
            }
        }
        for (const bool in_any_case : {false, true}) {
            std::erase_if(free, [&](std::size_t column) {
                const std::optional<std::size_t> match = complete(side, column, in_any_case);
                if (match) {
                    touched.push_back(*match);
                }
                return match.has_value();
            });
        }
        for (const std::size_t column : free) {
            touched.push_back(open(side, column));
        }
    }
    std::ranges::sort(touched);
    touched.erase(std::unique(touched.begin(), touched.end()), touched.end());
    return touched;
}

bool ColumnMatcher::has_stem(std::size_t side, std::string_view name) const {
    return has_name(side, name) ||
           std::ranges::any_of(columns_[side]->all(), [&](const FileColumn& column) {
               return is_under(column.name, name);
           });
}

bool ColumnMatcher::has_name(std::size_t side, std::string_view name) const {
    const std::span<const FileColumn> columns = columns_[side]->all();
    return find_named(columns, name) != nullptr;
}

/// The name that a column has in the second trace. One with a line end in it is no file's.
std::string ColumnMatcher::shared_name(std::size_t side, std::size_t column) const {
    const FileColumns& columns = *columns_[side];
    const FileColumn& own = columns[column];
    if (own.role == ColumnRole::entity) {
        return '\n' + std::to_string(std::ranges::find(columns.entities(), column) -
                                     columns.entities().begin());
    }
    if (own.role == ColumnRole::phase) {
        return "\nphase";
    }
    if (side == 1) {
        return own.name;
    }
    for (const auto& [from, to] : renames_) {
        if (equal_ignoring_case(own.name, from) ||
            (is_under(own.name, from) && (own.whole || !has_name(0, from)))) {
            return to + own.name.substr(from.size());
        }
    }
    const bool is_displaced = std::ranges::any_of(renames_, [&](const Rename& rename) {
        return equal_ignoring_case(own.name, rename.to) && has_name(0, rename.from);
    });
    return is_displaced ? "\n\n" + own.name : own.name;
}

std::optional<std::size_t> ColumnMatcher::complete(std::size_t side, std::size_t column,
                                                   bool in_any_case) {
    const std::string name = shared_name(side, column);
    const auto [first, last] = waiting_[side].equal_range(to_lower(name));
    const auto found = std::find_if(
        first, last, [&](const auto& entry) { return in_any_case || entry.second.name == name; });
    if (found == last) {
        return std::nullopt;
    }
    const std::size_t match = found->second.match;
    waiting_[side].erase(found);
    matches_[match].index[side] = column;
    matches_[match].names[side] = (*columns_[side])[column].name;
    return match;
}

std::size_t ColumnMatcher::open(std::size_t side, std::size_t column) {
    const std::string name = shared_name(side, column);
    waiting_[1 - side].emplace(to_lower(name), Waiting{name, matches_.size()});
    ColumnMatch& match = matches_.emplace_back();
    match.index[side] = column;
    const FileColumn& own = (*columns_[side])[column];
    match.names[side] = own.name;
    match.kind = own.kind;
    match.names_entity = own.role != ColumnRole::value;
    return matches_.size() - 1;
}

Pairing::Pairing(const Both<TickReader>& traces, const DiffOptions& options)
    : traces_(traces),
      options_(options),
      matcher_({&traces[0].columns(), &traces[1].columns()}, options.table.renames) {
    take_new_columns();
    if (!traces[0].names_cells() && !traces[1].names_cells()) {
        if (const std::optional<Error> error = idle_option()) {
            throw Error(*error);
        }
    }
}

void Pairing::take_new_columns() {
    for (std::size_t side = 0; side < 2; ++side) {
        pairs_by_column_[side].resize(traces_[side].columns().size(), no_column);
    }
    for (const std::size_t touched : matcher_.update()) {
        pair_of_match_.resize(matcher_.matches().size());
        const ColumnMatch& match = matcher_.matches()[touched];
        std::optional<std::size_t>& place = pair_of_match_[touched];
        if (!place && is_wanted(match) && can_compare(match)) {
            place = pairs_.size();
            pairs_.emplace_back();
        }
        if (place) {
            pairs_[*place] = pair_of(touched);
            for (std::size_t side = 0; side < 2; ++side) {
                if (match.index[side] != no_column) {
                    pairs_by_column_[side][match.index[side]] = *place;
                }
            }
        }
    }
    quaternions_.clear();
    for (const SourcedText& pattern : options_.rotations.quaternions) {
        const std::vector<Quadruple> found = quaternions_of(pattern.text);
        quaternions_.insert(quaternions_.end(), found.begin(), found.end());
    }
}

bool Pairing::is_wanted(const ColumnMatch& match) const {
    if (!options_.columns.empty() && !any_selects(options_.columns, match)) {
        return false;
    }
    if (match.is_selected_by(skipped_hash_name)) {
        // It covers the other columns, so a glob such as `*_hash` does not leave it out.
        return match.is_in_both() && std::ranges::count(options_.ignored, skipped_hash_name) == 0;
    }
    return !any_selects(options_.ignored, match) &&
           !(options_.ignores_tick && match.is_selected_by(tick_name)) &&
           (match.is_in_both() || !any_selects(options_.optional, match));
}

bool Pairing::may_be_in_both(const ColumnMatch& match) const {
    return match.is_in_both() || traces_[1 - match.side()].names_cells();
}

/// A vector may be in one cell in one trace, and in several in the other.
bool Pairing::can_compare(const ColumnMatch& match) const {
    if (match.names_entity || may_be_in_both(match)) {
        return !match.names_entity;
    }
    const std::size_t side = match.side();
    const TickReader& other = traces_[1 - side];
    const FileColumn& own = traces_[side].columns()[match.index[side]];
    const std::string_view whole = vector_of_part(own.name);
    const bool may_be_whole = own.has_vectors || !own.has_other_cells;
    return (!whole.empty() && other.columns().reader_has(whole)) || own.has_vectors ||
           (may_be_whole && (other.columns().reader_has(own.name + ".x") ||
                             other.columns().reader_has(own.name + ".0")));
}

ColumnPair Pairing::pair_of(std::size_t index) const {
    const ColumnMatch& match = matcher_.matches()[index];
    const FileColumn& own = traces_[match.side()].columns()[match.index[match.side()]];
    // A digest can look like a number, and is near to none. Only its own name gives it a margin.
    const bool of_digests = own.kind == ColumnKind::digest;
    ColumnPair pair{.name = own.name,
                    .match = index,
                    .index = match.index,
                    .tolerance = of_digests ? Tolerance{} : options_.tolerance,
                    .kind = own.kind};
    for (const ColumnTolerance& given : options_.column_tolerances) {
        if (of_digests ? equal_ignoring_case(given.columns, own.name)
                       : match.is_selected_by(given.columns)) {
            pair.tolerance = given.tolerance;
        }
    }
    for (const Wrap& wrap : options_.rotations.wraps) {
        if (!of_digests && match.is_selected_by(wrap.columns)) {
            pair.wrap = &wrap;
        }
    }
    pair.is_checksum =
        pair.is_exact() && (of_digests || matches_glob("*hash*", own.name) ||
                            matches_glob("*checksum*", own.name) || matches_glob("crc*", own.name));
    return pair;
}

/// Whether all that is in the column has gone to those of its parts.
bool Pairing::is_split(const Both<std::size_t>& index) const {
    bool has_vectors = false;
    bool has_other_cells = false;
    for (std::size_t side = 0; side < 2; ++side) {
        if (index[side] != no_column) {
            const FileColumn& column = traces_[side].columns()[index[side]];
            has_vectors = has_vectors || column.has_vectors;
            has_other_cells = has_other_cells || column.has_other_cells;
        }
    }
    return has_vectors && !has_other_cells;
}

std::vector<Quadruple> Pairing::quaternions_of(std::string_view pattern) const {
    std::vector<std::string_view> names(pairs_.size());
    for (std::size_t match = 0; match < pair_of_match_.size(); ++match) {
        const std::optional<std::size_t> place = pair_of_match_[match];
        if (place && matcher_.matches()[match].is_selected_by(pattern) &&
            !is_split(pairs_[*place].index)) {
            names[*place] = pairs_[*place].name;
        }
    }
    return find_quadruples(names);
}

std::vector<std::string> Pairing::unpaired(std::size_t side) const {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < pair_of_match_.size(); ++i) {
        const ColumnMatch& match = matcher_.matches()[i];
        if (!pair_of_match_[i] && !may_be_in_both(match) && match.side() == side &&
            is_wanted(match)) {
            names.push_back(match.names[side]);
        }
    }
    return names;
}

std::size_t Pairing::count_values() const {
    return static_cast<std::size_t>(std::ranges::count_if(
        pairs_, [this](const ColumnPair& pair) { return !is_split(pair.index); }));
}

std::optional<Error> Pairing::idle_option() const {
    std::optional<Error> error;
    const auto note = [&error](std::optional<Error> found) {
        if (!error) {
            error = std::move(found);
        }
    };
    for (const Rename& rename : options_.table.renames) {
        note(idle_rename(rename));
    }
    for (const std::string& pattern : options_.columns) {
        if (!selects(pattern, options_.table.key.front())) {
            note(idle_pattern(pattern, {"--columns"}));
        }
    }
    for (const std::string& pattern : options_.ignored) {
        note(idle_pattern(pattern, {"--ignore"}));
    }
    for (const ColumnTolerance& given : options_.column_tolerances) {
        if (!options_.is_for_key(given)) {
            note(idle_pattern(given.columns, given.where));
        }
    }
    const std::vector<ColumnMatch>& matches = matcher_.matches();
    if (!matches.empty() &&
        std::ranges::none_of(matches, [this](const auto& match) { return is_wanted(match); })) {
        note(
            Error("the filters leave no column to compare", "widen --columns, or narrow --ignore"));
    }
    note(idle_rotation());
    return error;
}

std::optional<Error> Pairing::idle_pattern(std::string_view pattern, const Location& where) const {
    if (is_in_project_file(where)) {
        return std::nullopt;  // It may be meant for the project's other traces.
    }
    std::vector<std::string_view> names;
    for (const ColumnMatch& match : matcher_.matches()) {
        if (match.is_selected_by(pattern)) {
            return std::nullopt;
        }
        names.push_back(match.names[match.side()]);
    }
    return Error(where, "no column matches " + quote(pattern),
                 suggest(pattern, names, "check it against the traces' headers"));
}

std::optional<Error> Pairing::idle_rename(const Rename& rename) const {
    const auto joins = [this](const std::string& a, const std::string& b) {
        return matcher_.has_stem(0, a) && matcher_.has_stem(1, b);
    };
    if (joins(rename.from, rename.to) || joins(rename.to, rename.from)) {
        return std::nullopt;
    }
    return Error({"--rename"},
                 fmt::format("{} and {} are not a column of each trace", quote(rename.from),
                             quote(rename.to)),
                 "give the name in the first trace, then that in the second");
}

std::optional<Error> Pairing::idle_rotation() const {
    for (const Wrap& wrap : options_.rotations.wraps) {
        if (std::optional<Error> error = idle_pattern(wrap.columns, wrap.where)) {
            return error;
        }
    }
    for (const auto& [pattern, where] : options_.rotations.quaternions) {
        if (quaternions_of(pattern).empty() && !is_in_project_file(where)) {
            return idle_pattern(pattern, where)
                .value_or(
                    Error(where, quote(pattern) + " selects no four columns of one quaternion",
                          "name four that are compared, and differ only in their last letter"));
        }
    }
    return std::nullopt;
}

}  // namespace ticktape
