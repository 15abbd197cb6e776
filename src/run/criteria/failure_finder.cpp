#include "run/criteria/failure_finder.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "run/scenario/choices.hpp"
#include "verify/diff/diff.hpp"

namespace ticktape {
namespace {

/// The clip has to outlive the scenario.
Scenario playing(Scenario scenario, const Clip& clip) {
    scenario.clip = {std::shared_ptr<const Clip>(), &clip};
    return scenario;
}

void require_other_settings(const Scenario& subject, const Scenario& rival,
                            const ModelType& model) {
    const Against& against = subject.against;
    const Location& where = (against.preset ? *against.preset : against.assignments.back()).where;
    // A replay's two sides may well have become the same, when its bug was fixed.
    if (where.line > 0) {
        return;
    }
    const Settings ours = choose_settings(subject, model);
    const Settings theirs = choose_settings(rival, model);
    if (std::equal(ours.begin(), ours.end(), theirs.begin(),
                   [](const Setting& a, const Setting& b) {
                       return canonical_bits(a.value) == canonical_bits(b.value);
                   })) {
        throw Error(where, "both sides have the same parameters, so they cannot disagree",
                    "change one");
    }
}

Failure failure_of(const Violation& violation) {
    // The summary goes into another file, where this one's name and line would mislead.
    Violation unplaced = violation;
    unplaced.where = {};
    return {violation.actual.empty() ? FailureKind::unreached : FailureKind::expectation,
            violation.tick,
            {std::to_string(violation.expectation)},
            describe(unplaced),
            describe(violation) + '\n'};
}

}  // namespace

bool Failure::is_like(const Failure& other) const {
    return kind == other.kind && std::find_first_of(marks.begin(), marks.end(), other.marks.begin(),
                                                    other.marks.end()) != marks.end();
}

bool Failure::is_time_out() const {
    return kind == FailureKind::program && marks.front() == ProgramFailure::time_out;
}

FailureFinder::FailureFinder(Scenario scenario, std::span<const ModelType> models,
                             const DiffOptions& flags)
    : models_(models),
      subject_(std::move(scenario)),
      comparison_(choose_comparison(subject_, models, flags)) {
    subject_.recording = {};
    if (subject_.ends_with_recording()) {
        subject_.ticks.reset();
    }
    subject_.read_scene_once();
    subject_.trace = {.columns = subject_.trace.columns};
    subject_.engine.threads = 1;
    comparison_.stop_at_first = true;

    if (subject_.against.given() || is_port(subject_, models)) {
        Scenario& rival = rival_.emplace(subject_);
        rival.expectations.clear();
        rival.preset = rival.against.preset ? rival.against.preset : rival.preset;
        rival.assignments.insert(rival.assignments.end(), rival.against.assignments.begin(),
                                 rival.against.assignments.end());
        rival.exec = is_port(subject_, models) ? std::nullopt : rival.exec;
        if (!subject_.exec) {
            require_other_settings(subject_, rival, choose_model(subject_, models));
        }
    } else {
        subject_.trace = {.columns = SourcedText{"tick", {}}};
    }
}

std::optional<Failure> FailureFinder::examine(const Clip& clip, const Warn& warn) const {
    try {
        const std::unique_ptr<Trial> subject = start_trial(playing(subject_, clip), models_, warn);
        std::optional<Failure> failure;
        if (rival_) {
            failure =
                compare(*subject, *start_trial(playing(*rival_, clip), models_, ignore_warning));
        }
        const std::vector<Violation> violations =
            subject->finish(failure ? Extent::no_further : Extent::first_violation);
        return !violations.empty() && (!failure || violations.front().tick <= failure->tick)
                   ? failure_of(violations.front())
                   : failure;
    } catch (const ProgramFailure& crash) {
        const std::string text = crash.what();
        return Failure{FailureKind::program,
                       clip.length(),
                       {crash.kind()},
                       text.substr(0, text.find('\n')),
                       text + '\n'};
    }
}

std::optional<Failure> FailureFinder::compare(Trial& subject, Trial& rival) const {
    const Both<std::string> names = subject_.exec && !rival_->exec
                                        ? Both<std::string>{"program", "model"}
                                        : Both<std::string>{"this", "against"};
    InputFile first({names[0]}, subject.trace());
    Difference difference =
        diff_traces(std::move(first), InputFile({names[1]}, rival.trace()), comparison_);
    if (const std::vector<std::string>& missing = difference.only_in[1].columns; !missing.empty()) {
        throw Error({"--exec"}, "the program prints no column " + quote(missing.front()),
                    "name the columns to compare with --columns, or leave some out with --ignore");
    }
    if (difference.columns.empty()) {
        // A program may leave out row 0. Otherwise `until` has stopped one run before the other.
        for (const auto& lone : difference.only_in) {
            if (lone.rows > 0 && lone.first.tick > 0) {
                const auto tick = static_cast<std::uint64_t>(*lone.first.tick);
                const std::string summary = "only one run reaches tick " + std::to_string(tick);
                return Failure{FailureKind::disagreement, tick, {"tick"}, summary, summary + '\n'};
            }
        }
        return std::nullopt;
    }
    difference.only_in = {};
    difference.causes.clear();  // One row is no evidence.
    Failure failure{FailureKind::disagreement,
                    static_cast<std::uint64_t>(*difference.columns.front().first.tick),
                    {},
                    summarise(difference),
                    describe_first_row(difference)};
    for (const ColumnDifference& column : difference.columns) {
        failure.marks.push_back(column.name);
    }
    return failure;
}

std::uint64_t FailureFinder::cost(std::uint64_t ticks) const {
    // A grid can leap, so its cost does not follow its ticks.
    const std::uint64_t stepped =
        subject_.has_grid() ? std::min<std::uint64_t>(ticks, 100'000) : ticks;
    return (subject_.exec ? 5000 : 300) + stepped * (rival_ || subject_.exec ? 4 : 1);
}

std::optional<std::string> FailureFinder::golden(const Clip& clip) const {
    if (!subject_.exec || !rival_ || rival_->exec || subject_.against.given()) {
        return std::nullopt;
    }
    StringSink sink;
    copy_stream(*start_trial(playing(*rival_, clip), models_, ignore_warning)->trace(), sink);
    return sink.text;
}

}  // namespace ticktape
