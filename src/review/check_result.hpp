// What has come of one replay, or of one pair of traces.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/io/scratch_file.hpp"
#include "run/scenario/scenario.hpp"
#include "verify/diff/difference.hpp"
#include "verify/expect/verifier.hpp"

namespace ticktape {

enum class Verdict : std::uint8_t {
    passed,
    updated,  ///< The golden was written.
    doubted,  ///< Nothing failed, but the result may not be about what was asked.
    failed,
    broken,  ///< Bad input kept the check from running.
};

/// Why a result is not a plain pass.
enum class Reason : std::uint8_t {
    none,
    differs,      ///< From its golden, its rival or the other folder's trace.
    expectation,  ///< One is broken.
    crashed,      ///< An outside program did wrong after it had got going.
    did_not_run,  ///< A program did not get going, or the input was bad.
    no_golden,
    unsteady,  ///< It plays differently each time.
    doubt,
};

/// What a report needs to play a result.
struct Evidence {
    std::shared_ptr<const ScenarioDraft> scenario;
    DiffOptions comparison;
    std::filesystem::path old_trace{};          ///< Empty if the run differs from nothing.
    std::filesystem::path new_trace{};          ///< Empty if the scenario has to be run for it.
    std::shared_ptr<const ScratchFile> copy{};  ///< Keeps `old_trace`, if that is nowhere else.
};

struct CheckResult {
    std::filesystem::path replay;
    Verdict verdict = Verdict::passed;
    Reason reason = Reason::none;          ///< The first, if there are several.
    std::string summary;                   ///< One line, without its end; empty for a pass.
    std::string detail;                    ///< Lines that end with LF; empty for a pass.
    std::string brief;                     ///< The detail, with a difference in just one line.
    std::vector<Warning> warnings;         ///< The doubts among them are in the detail too.
    std::optional<Difference> difference;  ///< Only if there is one.
    std::vector<Violation> violations;
    std::vector<Measure> measures;
    std::vector<Measure> measures_before;  ///< Those that the old side of a difference can tell.
    std::optional<Evidence> evidence;      ///< Only if a report is wanted.

    /// Where a replay or a flag gives a tolerance that a column of the difference breaks.
    std::vector<std::string> own_tolerances;

    double seconds = 0;
    bool has_crashed = false;  ///< Whether an outside program did wrong, whatever its trace says.
    bool is_left_without_golden = false;  ///< By an update, since it has expectations.

    [[nodiscard]] bool ok() const {
        return verdict == Verdict::passed || verdict == Verdict::updated;
    }

    [[nodiscard]] bool has_doubt() const;

    /// Gives the result that verdict, and a line that says why.
    void note(Verdict now, Reason why, const std::string& line);

    /// Fails it. `description` is the whole story, in lines that end with LF.
    void note_difference(Difference found, const std::string& description);

    /// Makes it broken, in place of all that was noted before.
    void note_error(const Error& error);
};

/// What `check` makes of a passed result with that name. An Error or a ProgramFailure that it
/// throws becomes the verdict, and so does a doubt among the warnings.
CheckResult result_of(const std::filesystem::path& name,
                      const std::function<void(CheckResult&)>& check);

/// The result for a doubt that is about no one replay.
CheckResult result_of_doubt(const Warning& doubt);

}  // namespace ticktape
