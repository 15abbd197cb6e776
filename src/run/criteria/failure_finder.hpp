// Whether an input makes a scenario fail, and in what way.
#pragma once

#include "run/criteria/checked_run.hpp"
#include "verify/diff/difference.hpp"

namespace ticktape {

enum class FailureKind : std::uint8_t { expectation, unreached, disagreement, program };

struct Failure {
    FailureKind kind = FailureKind::expectation;
    std::uint64_t tick = 0;  ///< No later input matters.

    /// The expectation's number, the columns that differ first, or what the program did.
    std::vector<std::string> marks;

    std::string summary;  ///< One line, without its end.
    std::string detail;   ///< Lines that end with LF.

    /// Whether the two are of one kind and have a mark in common.
    [[nodiscard]] bool is_like(const Failure& other) const;

    [[nodiscard]] bool is_time_out() const;
};

/// Holds a scenario to its expectations, and to its rival if it has one. The rival is the scenario
/// with its `against`, run on the model if an outside program is a port of one.
class FailureFinder {
public:
    /// `scenario`'s own recording is not used, nor the length that goes with that. Throws Error.
    FailureFinder(Scenario scenario, std::span<const ModelType> models, const DiffOptions& flags);

    /// Whether any input could fail, other than by crashing a program.
    [[nodiscard]] bool has_criteria() const {
        return rival_ || subject_.until || !subject_.expectations.empty();
    }

    /// The earliest failure. Many threads may call it at once. Throws Error.
    [[nodiscard]] std::optional<Failure> examine(const Clip& clip,
                                                 const Warn& warn = ignore_warning) const;

    /// About what an examination takes, in ticks of a model alone.
    [[nodiscard]] std::uint64_t cost(std::uint64_t ticks) const;

    /// The model's trace for an outside program to match; nothing if that is not the comparison.
    [[nodiscard]] std::optional<std::string> golden(const Clip& clip) const;

private:
    [[nodiscard]] std::optional<Failure> compare(Trial& subject, Trial& rival) const;

    std::span<const ModelType> models_;
    Scenario subject_;
    std::optional<Scenario> rival_;
    DiffOptions comparison_;
};

}  // namespace ticktape
