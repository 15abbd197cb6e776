#include "cli/commands/reviewing.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/io/output_file.hpp"
#include "base/platform/system.hpp"
#include "base/text.hpp"
#include "review/ci_reports.hpp"

namespace ticktape {

void Announcer::announce(const CheckResult& result) {
    for (const Warning& warning : result.warnings) {
        if (!warning.doubt) {
            invocation_.warn()(warning);
        }
    }
    const auto line = [](std::string_view label, std::string_view text) {
        return fmt::format("{:8}{}\n", label, without_controls(text));
    };
    std::string text =
        line(labels_.at(static_cast<std::size_t>(result.verdict)), result.replay.string());
    const bool is_known = result.reason == Reason::differs && result.difference &&
                          !causes_.insert(cause_of(result, space_of(invocation_).up)).second;
    for (std::string_view rest = is_known ? result.brief : result.detail;
         !rest.empty() && result.verdict != Verdict::broken;) {
        text += line("", take_until(rest, '\n'));
    }
    for (const std::string& measure : describe_measures(result)) {
        text += line("", measure);
    }
    if (!invocation_.has("--json")) {
        print(text);
    }
    if (result.verdict == Verdict::broken) {
        complain(result.summary);
    }
}

void Announcer::annotate(const CheckResult& result) const {
    if (environment_variable("GITHUB_ACTIONS") != "true") {
        return;
    }
    if (invocation_.has("--json")) {
        print_to_stderr(github_annotation(result));
    } else {
        print(github_annotation(result));
    }
}

ExitCode exit_code_of(Verdict verdict) {
    const bool is_trouble = verdict == Verdict::broken || verdict == Verdict::doubted;
    return is_trouble ? ExitCode::trouble : success_if(verdict != Verdict::failed);
}

ExitCode exit_code_of(std::span<const CheckResult> results) {
    Verdict worst = Verdict::passed;
    for (const CheckResult& result : results) {
        worst = std::max(worst, result.verdict);
    }
    return exit_code_of(worst);
}

Argument markdown_flag() {
    return output_flag("--markdown", "Also write a summary for a pull request");
}

void write_reports(const Review& review, const Invocation& invocation) {
    if (invocation.has("--markdown")) {
        write_file(invocation.value("--markdown"), markdown_report(review));
    }
    if (invocation.has("--report")) {
        write_file(invocation.value("--report"),
                   html_report(review, invocation.models(), space_of(invocation)));
    }
}

}  // namespace ticktape
