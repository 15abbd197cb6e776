#include "review/review.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/spell.hpp"
#include "base/text.hpp"
#include "base/value.hpp"
#include "run/scenario/choices.hpp"
#include "run/scenario/replay_writer.hpp"
#include "table/column_set.hpp"
#include "table/reading.hpp"

namespace ticktape {
namespace {

/// What a group's title is made of.
struct Heading {
    std::string subject;
    std::string predicate;
    std::string entity{};  ///< Whose column the subject is.
    bool is_column = false;
};

const Cause* find_cause(const Difference& difference, CauseKind kind) {
    const auto found = std::ranges::find(difference.causes, kind, &Cause::kind);
    return found == difference.causes.end() ? nullptr : &*found;
}

bool is_hash(const ColumnDifference& column) {
    return column.name == skipped_hash_name || names_digest_of_model(column.name);
}

bool has_differing_hash(const Difference& difference) {
    return std::ranges::any_of(difference.columns, is_hash);
}

/// Whether no number is off by more than rounding, and nothing is missing.
bool is_only_noise(const Difference& difference) {
    const auto is_empty = [](const Surplus& lone) {
        return lone.rows == 0 && lone.columns.empty();
    };
    const auto is_noise = [](const Cause& cause) {
        return cause.kind == CauseKind::rounding_noise || cause.kind == CauseKind::zero_signs;
    };
    return !difference.causes.empty() && std::ranges::all_of(difference.causes, is_noise) &&
           std::ranges::all_of(difference.only_in, is_empty) && difference.reservation.empty();
}

/// The divergence that comes after a time of mere noise; null if there is none such.
const Cause* find_end_of_noise(const Difference& difference) {
    const Cause* const divergence = find_cause(difference, CauseKind::divergence);
    return divergence != nullptr && divergence->at ? divergence : nullptr;
}

Heading heading_of_change(const RowKey& row, const std::string& column) {
    if (column == skipped_hash_name) {
        return {"", "The ticks between the saved rows changed first"};
    }
    if (!column.empty()) {
        return {column, "changed first", row.entity, true};
    }
    if (!row.entity.empty()) {
        return {row.entity, "is on one side only"};
    }
    return {row.phase, row.phase.empty() ? "A row is on one side only" : "runs at another time"};
}

Heading heading_of(const Difference& difference) {
    if (difference.first_differences.empty()) {
        const bool has_same_columns =
            difference.only_in[0].columns.empty() && difference.only_in[1].columns.empty();
        return {"", has_same_columns ? "The length changed" : "Columns were added or removed"};
    }
    if (is_only_noise(difference)) {
        return {"", has_differing_hash(difference) ? "Rounding noise, and a hash that differs"
                                                   : "Only rounding noise"};
    }
    if (const Cause* const divergence = find_end_of_noise(difference)) {
        return divergence->is_gradual ? Heading{"", "Rounding noise that keeps growing"}
                                      : heading_of_change(*divergence->at, divergence->column);
    }
    const FirstDifference& first = difference.first_differences.front();
    return heading_of_change(first.key, first.only_in ? "" : first.column);
}

Heading heading_of(const CheckResult& result) {
    if (result.difference && (result.reason == Reason::differs || result.ok())) {
        return heading_of(*result.difference);
    }
    switch (result.reason) {
        case Reason::none: return {"", "The golden is new, or now covers more"};
        case Reason::differs: return {"", "The two sides disagree"};
        case Reason::expectation: return {result.violations.front().column, "is not as expected"};
        case Reason::crashed: return {result.summary, "was the end of the run"};
        case Reason::did_not_run: return {"", "Nothing could be run or compared"};
        case Reason::no_golden: return {"", "A trace is missing"};
        case Reason::unsteady: return {"", "Each run is different"};
        case Reason::doubt: return {"", "There is a doubt"};
    }
    return {};
}

/// Things that are numbered, such as enemy7 and enemy12, are of one kind.
std::string without_digits(std::string text) {
    std::erase_if(text, is_digit);
    return text;
}

/// Walking north and walking east have one cause, and jumping has another. So the two level axes
/// get one name, and so do the elements of a list.
std::string kind_of_column(std::string_view column, UpAxis up) {
    std::string kind = to_lower(column);
    if (kind.ends_with(up == UpAxis::z ? 'y' : 'z')) {
        kind.back() = 'x';
    }
    return kind.find('.') == std::string::npos ? kind : without_digits(kind);
}

/// A stored trace has the shortest digits of a run's numbers and not their bits. What is worked out
/// from it is right to about this share.
constexpr double measure_precision = 1e-6;

std::string shown(const Value& value) {
    constexpr std::size_t longest_whole = 10;
    const std::string text = is_number(value) ? spelled(value) : "none";
    return text.size() <= longest_whole || text.find('.') == std::string::npos
               ? text
               : fmt::format("{:.6g}", to_double(value));
}

struct MeasureChange {
    const CheckResult* result;
    std::string before;
    std::string after;
    double share;  ///< Of the larger magnitude; infinite between counts, or with no number.
};

std::optional<MeasureChange> change_of(const Measure& measure, const CheckResult& result) {
    const Measure* const before = find_named(result.measures_before, measure.name);
    if (before == nullptr) {
        return std::nullopt;
    }
    MeasureChange change{&result, shown(before->value), shown(measure.value), INFINITY};
    const double was = to_double(before->value);
    const double is = to_double(measure.value);
    if (std::isfinite(is - was) && (is != std::floor(is) || was != std::floor(was))) {
        change.share = std::abs(is - was) / std::max(std::abs(is), std::abs(was));
    }
    const bool is_same = change.before == change.after || change.share < measure_precision;
    return is_same ? std::nullopt : std::optional(std::move(change));
}

/// A measure that changed in just one of many is a second cause, so each gets its count.
std::vector<std::string> describe_measures(const Group& group) {
    std::map<std::string, std::vector<MeasureChange>> changes;
    for (const CheckResult* result : group.members) {
        for (const Measure& measure : result->measures) {
            if (std::optional<MeasureChange> change = change_of(measure, *result)) {
                changes[measure.name].push_back(std::move(*change));
            }
        }
    }
    std::vector<std::string> lines;
    for (const auto& [name, all] : changes) {
        const MeasureChange& most = *std::ranges::max_element(all, {}, &MeasureChange::share);
        lines.push_back(fmt::format(
            "{} went from {} to {} in {}{}", printable(name), most.before, most.after,
            without_controls(most.result->replay.generic_string()),
            all.size() > 1 ? fmt::format(", and changed in {} more", all.size() - 1) : ""));
    }
    return lines;
}

/// A second cause may hide behind the first, in the few members in which further columns differ.
std::vector<std::string> describe_odd_columns(const Group& group, UpAxis up) {
    constexpr std::uint64_t most_noise_ulps = 1024;
    constexpr std::size_t most_listed = 3;
    using Names = std::set<std::string>;
    std::map<std::string, std::pair<Names, Names>> kinds;  // Their columns, and their members.
    for (const CheckResult* result : group.members) {
        if (!result->difference) {
            return {};
        }
        for (const ColumnDifference& column : result->difference->columns) {
            if (!is_hash(column) &&
                column.largest.ulps(column.binary64).value_or(UINT64_MAX) > most_noise_ulps) {
                auto& [columns, members] = kinds[kind_of_column(column.name, up)];
                columns.insert(column.name);
                members.insert(result->replay.generic_string());
            }
        }
    }
    std::map<std::pair<std::size_t, Names>, Names> columns_by_members;
    for (auto& [kind, found] : kinds) {
        if (auto& [columns, members] = found; 3 * members.size() <= group.members.size()) {
            columns_by_members[{members.size(), members}].merge(columns);
        }
    }
    std::vector<std::string> lines;
    for (const auto& [members, columns] : columns_by_members) {
        if (lines.size() < most_listed) {
            lines.push_back(fmt::format(
                "{} changed too, but only in {}",
                list_some({columns.begin(), columns.end()}, most_listed + 1),
                list_some({members.second.begin(), members.second.end()}, most_listed)));
        }
    }
    return lines;
}

/// A round number with room to spare, since other input will have other noise.
std::string tolerance_for(double error) {
    constexpr std::int32_t least_decade = -30;
    for (std::int32_t decade = least_decade;; ++decade) {
        for (const double factor : {1, 2, 5}) {
            if (factor * power_of_ten(decade) >= 2 * error) {
                return fmt::format("{}e{}", factor, decade);
            }
        }
    }
}

std::string propose_tolerance(std::span<const Difference* const> differences) {
    std::map<std::string, double> errors;
    double largest = 0;
    for (const Difference* difference : differences) {
        for (const ColumnDifference& column : difference->columns) {
            const std::string& name = column.name;
            const bool is_part = name.size() > 2 && name[name.size() - 2] == '.';
            double& error = errors[is_part ? name.substr(0, name.size() - 2) : name];
            error = std::max({error, column.largest.distance, difference->largest_tolerated});
            largest = std::max(largest, error);
        }
    }
    std::string text = fmt::format(
        "All differences are rounding noise. They pass with --abs {}, or with this tolerance in "
        "{}:\n  [tolerance]\n",
        tolerance_for(largest), project_file_name);
    for (const auto& [name, error] : errors) {
        text +=
            fmt::format("  {} = {}\n", toml_string(without_controls(name)), tolerance_for(error));
    }
    return text;
}

}  // namespace

bool Review::is_good() const {
    return std::ranges::all_of(results, &CheckResult::ok);
}

std::string cause_of(const CheckResult& result, UpAxis up) {
    const Heading heading = heading_of(result);
    return fmt::format(
        "{}\n{}\n{}",
        heading.is_column ? kind_of_column(heading.subject, up) : without_digits(heading.subject),
        without_digits(heading.entity), heading.predicate);
}

Review review_of(std::span<const CheckResult> results, std::string tally, std::string_view noun,
                 UpAxis up) {
    Review review{results, std::move(tally), noun};
    std::map<std::string, std::size_t> places;
    for (const CheckResult& result : results) {
        if (result.verdict != Verdict::passed) {
            const auto [place, is_new] = places.try_emplace(cause_of(result, up), places.size());
            if (is_new) {
                review.groups.push_back({"", heading_of(result).predicate});
            }
            review.groups[place->second].members.push_back(&result);
        }
    }
    for (Group& group : review.groups) {
        constexpr std::size_t most_subjects = 3;
        std::set<std::string> subjects;
        for (const CheckResult* member : group.members) {
            const Heading heading = heading_of(*member);
            subjects.insert(heading.is_column ? column_of_entity(heading.subject, heading.entity)
                                              : heading.subject);
        }
        group.subject = list_some({subjects.begin(), subjects.end()}, most_subjects);
        group.notes = describe_odd_columns(group, up);
        std::ranges::move(describe_measures(group), std::back_inserter(group.notes));
    }
    std::ranges::stable_sort(review.groups, {},
                             [](const Group& group) { return group.members.size(); });
    return review;
}

std::string advise_on_noise(std::span<const CheckResult> results) {
    std::vector<const Difference*> differences;
    bool stays_small = true;
    bool has_hash = false;
    std::set<std::string> overriding;
    for (const CheckResult& result : results) {
        if (result.ok()) {
            continue;
        }
        if (result.reason != Reason::differs || !result.difference || !result.violations.empty()) {
            return "";
        }
        const Difference& difference = *differences.emplace_back(&*result.difference);
        if (!is_only_noise(difference) && find_end_of_noise(difference) == nullptr) {
            return "";
        }
        stays_small = stays_small && is_only_noise(difference);
        has_hash = has_hash || has_differing_hash(difference);
        overriding.insert(result.own_tolerances.begin(), result.own_tolerances.end());
    }
    if (differences.empty()) {
        return "";
    }
    if (stays_small && !has_hash) {
        return propose_tolerance(differences) +
               (overriding.empty()
                    ? ""
                    : fmt::format("But it is overridden in {}, so change it there too.\n",
                                  list_some({overriding.begin(), overriding.end()}, 3)));
    }
    const std::string set_advice =
        "If this is another platform, give it goldens of its own: check --update --golden-set "
        "NAME.\n";
    if (stays_small) {
        return "The rows differ only by rounding noise, but no tolerance applies to a hash.\n"
               "Keep every row and no hash in [trace] to get one.\n" +
               set_advice;
    }
    return "All differences start as rounding noise, but they grow, so no tolerance would help.\n" +
           set_advice;
}

std::vector<std::string> describe_measures(const CheckResult& result) {
    std::vector<std::string> lines;
    for (const Measure& measure : result.measures) {
        std::string& line = lines.emplace_back(describe(measure));
        if (const std::optional<MeasureChange> change = change_of(measure, result)) {
            line = fmt::format("{} = {}, was {}", printable(measure.name), change->after,
                               change->before);
        } else if (find_named(result.measures_before, measure.name) != nullptr) {
            line += ", as before";
        }
    }
    return lines;
}

std::string title_of(const Group& group, const Review& review) {
    return fmt::format("{}{}{}, in {}", group.subject, group.subject.empty() ? "" : " ",
                       group.predicate, count_of(group.members.size(), review.noun));
}

std::string describe(const Review& review) {
    constexpr std::size_t most_names = 4;
    std::string text;
    const bool has_several =
        review.groups.size() > 1 || (!review.groups.empty() && review.groups[0].members.size() > 1);
    const bool has_difference = std::ranges::any_of(
        review.results, [](const CheckResult& result) { return result.difference.has_value(); });
    for (const Group& group : review.groups) {
        if (!has_several || !has_difference) {
            break;
        }
        std::set<std::string> names;
        for (const CheckResult* member : group.members) {
            names.insert(member->replay.generic_string());
        }
        text += fmt::format("{}:\n  {}\n", title_of(group, review),
                            list_some({names.begin(), names.end()}, most_names));
        for (const std::string& line : group.notes) {
            text += fmt::format("  {}\n", line);
        }
    }
    text += review.advice;
    return fmt::format("{0}{1}{0}{2}\n", text.empty() ? "" : "\n", text, review.tally);
}

}  // namespace ticktape
