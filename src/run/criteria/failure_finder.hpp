// Whether an input makes a scenario fail, and in what way.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "run/criteria/checked_run.hpp"
#include "run/loop/subject.hpp"
#include "verify/diff/difference.hpp"

namespace ticktape {

enum class FailureKind : std::uint8_t { expectation, unreached, disagreement, program, goal };

struct Failure {
    FailureKind kind = FailureKind::expectation;
    std::uint64_t tick = 0;  ///< No later input matters.

    /// The expectation's number, the columns that differ first, or what the program did.
    std::vector<std::string> marks;

    std::string summary;   ///< One line, without its end.
    std::string detail;    ///< Lines that end with LF.
    std::string entity{};  ///< The entity that has come to a goal, if it is about one.

    /// Whether the two are of one kind and have a mark in common.
    [[nodiscard]] bool is_like(const Failure& other) const;

    [[nodiscard]] bool is_time_out() const;
};

/// An input that fails.
struct Finding {
    Clip clip;
    Failure failure;
};

struct Examination {
    std::optional<Failure> failure;   ///< The earliest failure of the run.
    std::vector<Violation> untested;  ///< The expectations that this input gave nothing to judge.
    std::vector<Closeness> closeness{};  ///< Only from a finder that keeps it.
};

/// What a search may add to an examination.
struct Tracking {
    const Checkpoint* start = nullptr;  ///< The clip goes on from there. Not with a rival.

    /// Gives a watcher for the subject, which must outlive the examination.
    std::function<Watcher&(Subject&)> watch{};
};

/// What a comparison with `--against-exec` calls its sides.
inline const Both<std::string> build_names = {"other build", "this build"};

/// Checks a scenario against expectations, and against its rival if it has one. See `choose_rival`.
class FailureFinder {
public:
    /// The scenario's own recording is not used, nor the length that goes with that. It and
    /// `expectations` must outlive the finder, and so must `pool`, which may be null. Throws Error.
    FailureFinder(const Scenario& scenario, std::span<const Expectation> expectations,
                  std::span<const ModelType> models, const DiffOptions& flags,
                  ProgramPool* pool = nullptr);

    /// Whether any input could fail, other than by crashing a program.
    [[nodiscard]] bool has_criteria() const {
        return rival_ || scenario_.circuit.until || !expectations_.empty();
    }

    [[nodiscard]] bool has_rival() const { return rival_.has_value(); }

    /// Plays `clip` and judges the run. Many threads may call it at once. Throws Error.
    [[nodiscard]] Examination examine(const Clip& clip, const Warn& warn = ignore_warning,
                                      const Tracking& tracking = {}) const;

    /// Whether some examination has had a process that had run before.
    [[nodiscard]] bool has_reused_process() const;

    /// A finder that starts a process for each run.
    [[nodiscard]] FailureFinder afresh() const;

    /// A finder whose runs also have `assignments`, before any of the rival's own.
    [[nodiscard]] FailureFinder with_parameters(std::span<const SourcedText> assignments) const;

    void keep_closeness() { keeps_closeness_ = true; }

    [[nodiscard]] SubjectTraits traits() const { return traits_of(plan_.subject); }

    /// About what an examination takes, in ticks of a model alone.
    [[nodiscard]] std::uint64_t cost(std::uint64_t ticks) const;

    /// The trace of the model or the other build, for a program to match. Nothing if the rival is
    /// neither, or has other parameters.
    [[nodiscard]] std::optional<std::string> golden(const Clip& clip) const;

private:
    [[nodiscard]] Examination run_and_judge(const Clip& clip, const Warn& warn,
                                            const Tracking& tracking) const;
    [[nodiscard]] CheckedRun start_rival(const Clip& clip, const Warn& warn) const;
    [[nodiscard]] std::optional<Failure> compare(CheckedRun& subject, CheckedRun& rival,
                                                 const Warn& warn) const;
    [[nodiscard]] bool sets_program_against_model() const {
        return plan_.subject.command && rival_ && !rival_->subject.command;
    }

    const Scenario& scenario_;
    std::span<const Expectation> expectations_;
    std::span<const ModelType> models_;
    RunPlan plan_;
    std::optional<RunPlan> rival_;
    DiffOptions comparison_;
    bool keeps_closeness_ = false;
};

}  // namespace ticktape
