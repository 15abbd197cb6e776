#include "tools/check/check_suite.hpp"

#include <memory>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/io/output_file.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "run/exec/program_pool.hpp"
#include "run/scenario/file_kind.hpp"
#include "run/scenario/replay_paths.hpp"
#include "run/scenario/scenario_builder.hpp"

namespace ticktape {
namespace {

void refuse_flags_that_shape_goldens(std::span<const Override> overrides) {
    const bool has_program =
        std::ranges::count(overrides, &option_for_flag("exec"), &Override::option) > 0;
    for (const Override& given : overrides) {
        if (given.option->flag == "against-exec") {
            throw Error(given.where(), "the other build takes the place of the goldens",
                        "leave out this flag or --update");
        }
        // How to read a program's trace is given along with the program.
        const OptionGroup group = given.option->group;
        if (!given.is_flag() || group == OptionGroup::rotations || group == OptionGroup::measures ||
            group == OptionGroup::doubts || group == OptionGroup::program ||
            (group == OptionGroup::table && has_program)) {
            continue;
        }
        const bool is_replay_key = !given.option->replay_key.empty();
        if (is_replay_key || given.option->group == OptionGroup::resume) {
            throw Error(
                fmt::format("with --{}, --update would write goldens that their replays fail",
                            given.option->flag),
                is_replay_key ? "put the setting into the replay" : "leave it out");
        }
    }
}

FilesInUse files_of_suite(const Suite& suite, const CheckOptions& options) {
    FilesInUse files;
    for (const SuiteEntry& entry : suite.entries) {
        files.add_input(entry.replay);
        files.add_input(golden_of(entry.replay));
        files.add_input(stored_golden_of(entry.replay));
        files.add_input(golden_of(entry.replay, options.golden_set));
        try {
            files.add_inputs(files_of(load_replay(entry.replay, options)));
        } catch (const Error&) {
            continue;  // Its check will say what is wrong with it.
        }
    }
    return files;
}

/// All second plays come after all first ones, so that they wait for the clock together.
std::vector<CheckResult> check_all(const Suite& suite, const CheckOptions& options,
                                   std::uint32_t jobs,
                                   const std::function<void(const CheckResult&)>& announce) {
    std::vector<CheckResult> results(suite.entries.size());
    std::vector<std::function<CheckResult()>> second_plays(results.size());
    const auto announcing = [&](std::uint64_t i, bool is_due) -> Delivery {
        return [&, i, is_due] {
            if (is_due) {
                announce(results[i]);
            }
            return true;
        };
    };
    run_in_order(results.size(), jobs, [&](std::uint64_t i) {
        FirstPlay first = check_replay(suite.entries[i], options);
        results[i] = std::move(first.result);
        second_plays[i] = std::move(first.play_again);
        return announcing(i, !second_plays[i]);
    });
    run_in_order(results.size(), jobs, [&](std::uint64_t i) {
        const std::function<CheckResult()> play = std::move(second_plays[i]);
        if (play) {
            results[i] = play();
        }
        return announcing(i, play != nullptr);
    });
    return results;
}

void warn_of_missing_goldens(std::span<const CheckResult> results, const Warn& warn) {
    const auto count = std::ranges::count_if(results, &CheckResult::is_left_without_golden);
    if (count > 0) {
        warn({"--update"},
             fmt::format("it wrote no golden for {} with only expectations; name a replay itself "
                         "to give it one",
                         count_of(static_cast<std::uint64_t>(count), "replay")));
    }
}

}  // namespace

SuiteResult check_suite(const SuiteRequest& request,
                        const std::function<void(const CheckResult&)>& announce) {
    CheckOptions options = request.options;
    std::vector<Warning> doubts;
    Suite suite =
        find_suite(request.paths, options.golden_set,
                   Warn::into(doubts).allowing(scenario_of_flags(options.overrides).allowed));
    options.is_suite_in_doubt = !doubts.empty() || !request.doubts.empty();
    if (request.shard.index > 1) {
        doubts.clear();
    }
    doubts.insert(doubts.end(), request.doubts.begin(), request.doubts.end());
    options.is_alone = suite.entries.size() == 1;
    filter_suite(suite, request.filters);
    take_shard(suite, request.shard);

    if (options.update) {
        refuse_flags_that_shape_goldens(options.overrides);
    }
    if (request.jobs > 1 && suite.entries.size() > 1) {
        // The cores are busy with other replays.
        options.overrides.insert(options.overrides.begin(), {&option_for_flag("threads"), "1"});
    }

    // Only a file that is there already can be an input, and only then is the suite read twice.
    const std::initializer_list<std::filesystem::path> reports = {request.junit, request.report,
                                                                  request.markdown};
    const bool replaces_a_file =
        std::ranges::any_of(reports, [](const auto& report) { return exists(report); });
    FilesInUse files = replaces_a_file ? files_of_suite(suite, options) : FilesInUse();
    reserve_reports(files, reports);
    options.keeps_evidence = !request.report.empty();

    // A golden is only ever written from a fresh process.
    ProgramPool pool;
    if (request.reuses_processes && !options.update) {
        options.pool = &pool;
    }
    std::vector<CheckResult> results = check_all(suite, options, request.jobs, announce);
    if (std::optional<CheckResult> last = check_last_runs(pool, request.warn)) {
        announce(results.emplace_back(std::move(*last)));
    }
    for (const Warning& doubt : doubts) {
        announce(results.emplace_back(result_of_doubt(doubt)));
    }
    warn_of_missing_goldens(results, request.warn);
    return {std::move(results), std::move(suite.orphans)};
}

}  // namespace ticktape
