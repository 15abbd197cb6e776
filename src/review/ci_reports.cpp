#include "review/ci_reports.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>

#include <fmt/format.h>

#include "base/spell.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

std::size_t count_verdicts(std::span<const CheckResult> results, Verdict verdict) {
    return static_cast<std::size_t>(
        std::count_if(results.begin(), results.end(),
                      [&](const CheckResult& result) { return result.verdict == verdict; }));
}

std::string junit_properties(std::span<const Measure> measures) {
    std::string entries;
    for (const Measure& measure : measures) {
        entries += fmt::format(R"(<property name="{}" value="{}"/>)", escape_markup(measure.name),
                               spelled(measure.value));
    }
    return measures.empty() ? "" : "<properties>" + entries + "</properties>";
}

/// GitHub undoes percent codes for line ends and `%`, and in a property also for `:` and `,`.
std::string workflow_text(std::string_view text, bool is_property) {
    std::string escaped;
    for (const char c : text) {
        const bool special =
            c == '%' || c == '\r' || c == '\n' || (is_property && (c == ':' || c == ','));
        escaped +=
            special ? fmt::format("%{:02X}", static_cast<std::uint8_t>(c)) : std::string(1, c);
    }
    return without_controls(escaped);
}

std::string workflow_command(std::string_view level, const Location& where, std::string_view title,
                             std::string_view text) {
    return fmt::format("::{} file={},line={},title={}::{}\n", level,
                       workflow_text(where.source, true), std::max<std::uint64_t>(where.line, 1),
                       workflow_text(title, true), workflow_text(trim(text), false));
}

}  // namespace

std::string tally_of(std::span<const CheckResult> results, bool updating) {
    const std::size_t doubted = count_verdicts(results, Verdict::doubted);
    return fmt::format(
        "{} passed, {} failed{}{}", count_verdicts(results, Verdict::passed),
        count_verdicts(results, Verdict::failed) + count_verdicts(results, Verdict::broken),
        doubted > 0 ? fmt::format(", {} in doubt", doubted) : "",
        updating ? fmt::format(", {} updated", count_verdicts(results, Verdict::updated)) : "");
}

std::string junit_xml(std::span<const CheckResult> results) {
    std::string cases;
    double seconds = 0;
    for (const CheckResult& result : results) {
        const std::string folder = result.replay.parent_path().generic_string();
        cases += fmt::format(R"(    <testcase classname="{}" name="{}" file="{}" time="{:.3f}">)",
                             escape_markup(folder.empty() ? "." : folder),
                             escape_markup(result.replay.filename().string()),
                             escape_markup(result.replay.generic_string()), result.seconds);
        cases += junit_properties(result.measures);
        if (!result.ok()) {
            cases += fmt::format(R"(<{0} message="{1}">{2}</{0}>)",
                                 result.verdict == Verdict::failed ? "failure" : "error",
                                 escape_markup(result.summary), escape_markup(result.detail));
        }
        cases += "</testcase>\n";
        seconds += result.seconds;
    }
    // Jenkins fails a report that has no test.
    if (results.empty()) {
        cases = R"(    <testcase classname="." name="empty shard"><skipped/></testcase>)"
                "\n";
    }
    const std::string totals = fmt::format(
        R"(name="ticktape" tests="{}" failures="{}" errors="{}" time="{:.3f}")",
        std::max<std::size_t>(results.size(), 1), count_verdicts(results, Verdict::failed),
        count_verdicts(results, Verdict::broken) + count_verdicts(results, Verdict::doubted),
        seconds);
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite {0}>\n{1}"
        "  </testsuite>\n</testsuites>\n",
        totals, cases);
}

std::string github_annotation(const CheckResult& result) {
    const Location rule = result.violations.empty() ? Location{} : result.violations.front().where;
    const std::uint64_t line = is_in_project_file(rule) ? 1 : rule.line;
    return result.ok() ? ""
                       : workflow_command("error", {result.replay.generic_string(), line},
                                          result.summary, result.detail);
}

}  // namespace ticktape
