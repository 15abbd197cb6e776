// Many results, grouped so that those with one cause are one entry and the odd one stands out.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "review/check_result.hpp"
#include "view/stage/stage.hpp"

namespace ticktape {

/// Results with the same cause.
struct Group {
    std::string subject;    ///< Users' text, such as the column that changed first. May be empty.
    std::string predicate;  ///< Our own words, which follow the subject.
    std::vector<const CheckResult*> members{};
    std::vector<std::string>
        notes{};  ///< Lines on the measures, and on what only a few members have.
};

struct Review {
    std::span<const CheckResult> results;
    std::string tally;            ///< Such as "3 passed, 1 failed".
    std::string_view noun;        ///< What a result is of.
    std::vector<Group> groups{};  ///< Of all results but plain passes, the smallest group first.
    std::string advice{};         ///< On rounding noise, in lines that end with LF. May be empty.

    [[nodiscard]] bool is_good() const;
};

/// What results have in common if they belong to one group. `up` tells which axes are level.
std::string cause_of(const CheckResult& result, UpAxis up);

/// `results` must outlive the review.
Review review_of(std::span<const CheckResult> results, std::string tally, std::string_view noun,
                 UpAxis up);

/// If every failure starts as rounding noise, says which tolerance would pass, or that none does.
std::string advise_on_noise(std::span<const CheckResult> results);

/// Such as "apex = 1.9, was 2.35", for each of the result's measures.
std::vector<std::string> describe_measures(const CheckResult& result);

/// Such as "body.vel.y changed first, in 2 replays".
std::string title_of(const Group& group, const Review& review);

/// The groups and the advice, for a terminal.
std::string describe(const Review& review);

/// For a pull request. It fits into a comment on GitHub.
std::string markdown_report(const Review& review);

}  // namespace ticktape
