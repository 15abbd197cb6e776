// What `check` and a `diff` of folders share: many results, printed as they come and then reported.
#pragma once

#include <array>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "cli/commands/command.hpp"
#include "review/review.hpp"

namespace ticktape {

/// Prints results as they come. Only the first with each cause is told in full. With `--json`,
/// stdout is kept for that.
class Announcer {
public:
    /// A word for each `Verdict`.
    using Labels = std::array<std::string_view, 5>;

    /// `invocation` must outlive the announcer.
    Announcer(const Invocation& invocation, Labels labels)
        : invocation_(invocation), labels_(labels) {}

    void announce(const CheckResult& result);

    /// Tells GitHub Actions of a failure, if that is what runs the command.
    void annotate(const CheckResult& result) const;

private:
    const Invocation& invocation_;
    Labels labels_;
    std::set<std::string> causes_;
};

ExitCode exit_code_of(Verdict verdict);

/// Bad input goes before a failure, and a failure before a doubt.
ExitCode exit_code_of(std::span<const CheckResult> results);

Argument markdown_flag();

/// Writes what `--markdown` and `--report` ask for. Throws Error.
void write_reports(const Review& review, const Invocation& invocation);

}  // namespace ticktape
