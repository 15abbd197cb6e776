#include "run/exec/program_pool.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "base/platform/resources.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

namespace fs = std::filesystem;

/// Runs before the first probe, and the factor from one probe to the next.
constexpr std::uint64_t probe_factor = 8;

fs::path first_input_of(const ProgramProcess& process) {
    return process.folder()->path() / "first-input";
}

fs::path first_trace_of(const ProgramProcess& process) {
    return process.folder()->path() / "first-trace";
}

/// Quotes two lines that differ, from a little before their first difference.
std::string where_lines_part(std::uint64_t number, std::string_view first, std::string_view now) {
    constexpr std::ptrdiff_t bytes_before = 24;
    const std::ptrdiff_t same = std::ranges::mismatch(first, now).in1 - first.begin();
    const auto start = static_cast<std::size_t>(std::max<std::ptrdiff_t>(same - bytes_before, 0));
    return fmt::format("line {} of its trace has {} in place of {}", number,
                       quote(now.substr(start)), quote(first.substr(start)));
}

/// How `run` differs from the trace in the file `first_trace`; nothing if they are the same.
std::optional<std::string> change_from(const fs::path& first_trace, ProgramRun& run) {
    try {
        InputFile first(first_trace);
        InputFile now({"its output"}, borrow(run));
        for (;;) {
            const std::optional<std::string_view> was = first.next_line();
            const std::optional<std::string_view> is = now.next_line();
            if (was != is) {
                return where_lines_part(first.location().line, was.value_or(""), is.value_or(""));
            }
            if (!was) {
                return std::nullopt;
            }
        }
    } catch (const ProgramFailure& failure) {
        return fmt::format("it fails with \"{}\"", failure.summary());
    }
}

void copy_job(const fs::path& input, std::uint64_t ticks, const ProgramParameters& parameters,
              Job& copy) {
    fs::remove(copy.input.path());  // MinGW's copy does not overwrite.
    fs::copy_file(input, copy.input.path());
    copy.ticks = ticks;
    copy.parameters = parameters;
}

/// `run` is that of `job`, in a process that has had others.
bool differs_when_fresh(const ProgramCall& call, const Job& job, const ProgramRun& run) {
    if (run.has_failed() || !exists(run.trace_path())) {
        return true;
    }
    Job again;
    copy_job(job.input.path(), job.ticks, job.parameters, again);
    ProgramRun fresh(std::make_shared<ProgramProcess>(call, again, Lifetime::one_run));
    return change_from(run.trace_path(), fresh).has_value();
}

}  // namespace

std::unique_ptr<ProgramRun> ProgramPool::run(const ProgramCall& call, Job& job) {
    std::optional<Server> server = take([&](const ProgramProcess& process) {
        return process.call() == call &&
               (process.parameters() == job.parameters || can_change_parameters(process));
    });
    if (server && server->process->runs() >= server->next_probe) {
        server->next_probe *= probe_factor;
        probe(*server);
    }
    if (!server || !may_reuse_ || !server->process->is_idle()) {
        return start(call, job);
    }
    has_reused_ = true;
    ProgramProcess& process = *server->process;
    const bool has_changed_before = process.has_had_other_parameters();
    process.give(job);
    auto run = std::make_unique<ProgramRun>(server->process);
    if (process.has_declined()) {
        return start(call, job);
    }
    // A game that has not read a changed parameter may have kept the old value. One that has read
    // it may still have kept what it built, which only a fresh process can show.
    if (process.has_had_other_parameters() &&
        (std::ranges::any_of(run->warnings(), is_unread_parameter) ||
         (!has_changed_before && differs_when_fresh(call, job, *run)))) {
        may_change_parameters_ = false;
        return start(call, job);
    }
    keep(std::move(*server));
    return run;
}

/// A command that names a parameter's variable has used its first value for good.
bool ProgramPool::can_change_parameters(const ProgramProcess& process) const {
    return may_change_parameters_ && process.greeting()->takes_parameters &&
           process.call().command.find("TICKTAPE_PARAM") == std::string::npos;
}

std::unique_ptr<ProgramRun> ProgramPool::start(const ProgramCall& call, Job& job) {
    const auto process = std::make_shared<ProgramProcess>(
        call, job, may_reuse_ ? Lifetime::many_runs : Lifetime::one_run);
    auto run = std::make_unique<ProgramRun>(process);
    // Only a run that went well can show later that nothing has leaked.
    if (process->is_idle() && !run->has_failed() && exists(process->trace_path())) {
        fs::copy_file(job.input.path(), first_input_of(*process));
        fs::copy_file(process->trace_path(), first_trace_of(*process));
        keep({process, job.ticks, job.parameters, probe_factor});
    }
    return run;
}

/// Takes out of the pool the suitable process that has been idle longest.
std::optional<ProgramPool::Server> ProgramPool::take(
    const std::function<bool(const ProgramProcess&)>& suits) {
    const std::scoped_lock lock(mutex_);
    const auto found =
        std::ranges::find_if(idle_, [&](const Server& server) { return suits(*server.process); });
    if (found == idle_.end()) {
        return std::nullopt;
    }
    Server server = std::move(*found);
    idle_.erase(found);
    return server;
}

void ProgramPool::keep(Server server) {
    if (!server.process->is_idle()) {
        return;
    }
    // A suite may have other parameters in each replay. Each core may need two processes, for
    // a run and the one that it is compared with.
    static const std::size_t most_idle = 2 * std::size_t{available_cores()};
    std::unique_lock lock(mutex_);
    idle_.push_back(std::move(server));
    if (idle_.size() > most_idle) {
        const Server oldest = std::move(idle_.front());
        idle_.pop_front();
        lock.unlock();
        retire(oldest);
    }
}

void ProgramPool::probe(const Server& server) {
    ProgramProcess& process = *server.process;
    const auto copy_first_job = [&](Job& job) {
        copy_job(first_input_of(process), server.first_ticks, server.first_parameters, job);
    };
    if (!may_reuse_) {
        return;
    }
    Job again;
    copy_first_job(again);
    process.give(again);
    ProgramRun late(server.process);
    const std::optional<std::string> change = change_from(first_trace_of(process), late);
    if (!change || process.has_declined() || !may_reuse_.exchange(false)) {
        return;
    }

    Job once_more;
    copy_first_job(once_more);
    ProgramRun fresh(
        std::make_shared<ProgramProcess>(process.call(), once_more, Lifetime::one_run));
    if (change_from(first_trace_of(process), fresh)) {
        is_unsteady_ = true;
        return;
    }
    throw state_leaks(
        process.call().flag(),
        fmt::format("given its first input again as run {}, {}", process.runs(), *change));
}

void ProgramPool::retire(const Server& server) {
    ProgramProcess& process = *server.process;
    if (process.runs() > 1) {
        probe(server);
    }
    if (!process.is_idle()) {
        return;
    }
    process.stop();
    if (const std::optional<ProgramFailure> failure = process.failure()) {
        throw ProgramFailure(failure->kind(),
                             fmt::format("After {}, as it was to end: {}",
                                         count_of(process.runs(), "run"), failure->summary()),
                             failure->log_excerpt());
    }
}

void ProgramPool::finish(const Warn& warn) {
    while (const std::optional<Server> server = take([](const ProgramProcess&) { return true; })) {
        retire(*server);
    }
    if (is_unsteady_) {
        warn({"--exec"},
             "the program does not trace one input alike each time, so state that leaks between "
             "runs could not be seen, and later runs got a process each; `synctest` says what "
             "differs");
    }
}

std::optional<Greeting> ProgramPool::greeting() const {
    const std::scoped_lock lock(mutex_);
    return idle_.empty() ? std::nullopt : idle_.front().process->greeting();
}

Error state_leaks(const Location& where, std::string_view evidence) {
    return {where, fmt::format("state leaks from one run into the next: {}", evidence),
            "have the program reset all of its state for each run, or pass --fresh"};
}

}  // namespace ticktape
