#include "review/check_result.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "run/exec/program_failure.hpp"

namespace ticktape {

bool CheckResult::has_doubt() const {
    return std::ranges::any_of(warnings,
                               [](const Warning& warning) { return warning.doubt.has_value(); });
}

void CheckResult::note(Verdict now, Reason why, const std::string& line) {
    verdict = now;
    if (reason == Reason::none) {
        reason = why;
    }
    if (summary.empty()) {
        summary = line;
    }
    detail += line + '\n';
    brief += line + '\n';
}

void CheckResult::note_difference(Difference found, const std::string& description) {
    const std::string earlier = detail;
    note(Verdict::failed, Reason::differs, summarise(found));
    detail = earlier + description;
    difference = std::move(found);
}

void CheckResult::note_error(const Error& error) {
    verdict = Verdict::broken;
    reason = Reason::did_not_run;
    summary = error.at({replay.string()}).what();
    brief = detail = summary + '\n';
}

CheckResult result_of(const std::filesystem::path& name,
                      const std::function<void(CheckResult&)>& check) {
    const Stopwatch stopwatch;
    CheckResult result;
    result.replay = name;
    try {
        check(result);
    } catch (const ProgramFailure& failure) {
        result.verdict = Verdict::failed;
        result.reason = failure.has_run().value_or(true) ? Reason::crashed : Reason::did_not_run;
        result.has_crashed = true;
        result.summary = failure.summary();
        result.brief = failure.summary() + '\n';
        result.detail = fmt::format("{}\n", trim(failure.what()));
    } catch (const Error& error) {
        result.note_error(error);
    }
    for (const Warning& warning : result.warnings) {
        if (warning.doubt) {
            result.note(result.ok() ? Verdict::doubted : result.verdict, Reason::doubt,
                        warning.text());
        }
    }
    result.seconds += stopwatch.seconds();
    return result;
}

CheckResult result_of_doubt(const Warning& doubt) {
    return result_of(doubt.where.source, [&](CheckResult& result) { result.warnings = {doubt}; });
}

}  // namespace ticktape
