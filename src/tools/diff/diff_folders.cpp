#include "tools/diff/diff_folders.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <iterator>
#include <map>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include "base/platform/resources.hpp"
#include "base/text.hpp"
#include "base/threads.hpp"
#include "run/loop/printed_subject.hpp"
#include "run/scenario/choices.hpp"
#include "run/scenario/file_kind.hpp"
#include "run/scenario/holds_trace.hpp"
#include "run/scenario/replay_paths.hpp"
#include "run/scenario/scenario_builder.hpp"
#include "run/scenario/suite.hpp"

namespace ticktape {
namespace {

namespace fs = std::filesystem;

/// The traces of one path in both folders. A path is empty where there is none.
using TracePair = Both<fs::path>;

bool may_be_trace(const fs::path& path, const TableOptions& table) {
    constexpr auto extensions =
        std::to_array<std::string_view>({".csv", ".tsv", ".jsonl", ".ndjson", ".log"});
    const std::string extension = format_extension(path);
    if (has_golden_name(path) || std::ranges::count(extensions, extension) > 0) {
        return true;
    }
    if ((extension != ".txt" && extension != ".json") || !fs::is_regular_file(path)) {
        return false;
    }
    InputFile file(path);
    return holds_trace(file, table, MixedCsv::trace);
}

/// By their paths within the folders. A gzipped trace pairs with a plain one.
std::map<fs::path, TracePair> pair_traces(const DiffRequest& request) {
    const TableOptions table = scenario_of_flags(request.overrides).plan.table;
    std::map<fs::path, TracePair> pairs;
    for (std::size_t side = 0; side < 2; ++side) {
        const fs::path folder = request.traces[side].lexically_normal();
        for (const fs::path& file : files_under(folder)) {
            const bool is_packed =
                file.extension() == ".gz" && !exists(fs::path(file).replace_extension());
            fs::path name = file.lexically_relative(folder);
            if (may_be_trace(file, table)) {
                pairs[is_packed ? name.replace_extension() : name][side] = file;
            }
        }
    }
    return pairs;
}

bool have_same_bytes(const TracePair& pair) {
    std::ifstream a(pair[0], std::ios::binary);
    std::ifstream b(pair[1], std::ios::binary);
    using Bytes = std::istreambuf_iterator<char>;
    return a && b && std::equal(Bytes(a), Bytes(), Bytes(b), Bytes());
}

/// The replay that a golden lies beside, also if the golden is of a set. Empty if there is none.
fs::path replay_beside(const fs::path& trace) {
    const fs::path of_set = name_of_check(trace).replace_extension(".replay.toml");
    for (const fs::path& replay : {replay_of(trace), of_set}) {
        if (has_golden_name(trace) && exists(replay)) {
            return replay;
        }
    }
    return {};
}

class FolderDiff {
public:
    explicit FolderDiff(const DiffRequest& request) : request_(request) {}

    void compare(const TracePair& pair, CheckResult& result) const {
        if (pair[0].empty() || pair[1].empty()) {
            const fs::path& folder = request_.traces[pair[0].empty() ? 1 : 0];
            result.note(Verdict::failed, Reason::no_golden,
                        fmt::format("Only {} has it.", folder.generic_string()));
            return;
        }
        const Both<fs::path> replays = {replay_beside(pair[0]), replay_beside(pair[1])};
        const fs::path& replay = replays[1].empty() ? replays[0] : replays[1];
        const std::shared_ptr<const ScenarioDraft> scenario = load(replay, result);

        DiffRequest own = request_;
        own.traces = {pair[0], pair[1]};
        own.names = {"old", "new"};
        own.report.clear();
        own.markdown.clear();
        own.warn = Warn::into(result.warnings)
                       .once_each()
                       .allowing(scenario_of_flags(request_.overrides).allowed);
        own.input = scenario->input.recording ? scenario->path : fs::path();
        if (has_golden_name(pair[1])) {
            own.table = table_of_golden(scenario->plan.table);
        }
        const DiffResult found = diff_files(own);
        note_comparison(result, found);
        if (result.difference) {
            const TableOptions& table = found.vote.options.table;
            const Both<Surplus>& lone = result.difference->only_in;
            result.measures =
                measure_trace({pair[1], table, lone[0].columns, !replays[1].empty()}, *scenario);
            // The old replay has the old input, and the measures are the new replay's.
            ScenarioDraft old = replays[0].empty() ? *scenario : *load(replays[0], result);
            old.definitions = scenario->definitions;
            result.measures_before =
                measure_trace({pair[0], table, lone[1].columns, !replays[0].empty()}, old);
            result.evidence = {scenario, found.vote.options, pair[0], pair[1]};
        }
    }

private:
    /// A replay that cannot be read costs only the input and the measures.
    [[nodiscard]] std::shared_ptr<const ScenarioDraft> load(const fs::path& replay,
                                                            CheckResult& result) const {
        try {
            ScenarioBuilder builder(scenes_);
            if (!replay.empty()) {
                builder.add_file(replay);
            }
            builder.add_flags(request_.overrides);
            auto scenario = std::make_shared<const ScenarioDraft>(builder.build());
            if (scenario->input.recording) {
                scenario->input.recording.open();
            }
            return scenario;
        } catch (const Error& error) {
            if (replay.empty()) {
                throw;
            }
            Warn::into(result.warnings)(Location(), error.what());
            return load({}, result);
        }
    }

    const DiffRequest& request_;
    std::shared_ptr<SceneCache> scenes_ = std::make_shared<SceneCache>();
};

}  // namespace

std::vector<CheckResult> diff_folders(const DiffRequest& request) {
    const std::map<fs::path, TracePair> by_name = pair_traces(request);
    FilesInUse files;
    for (const auto& [name, pair] : by_name) {
        files.add_input(pair[0]);
        files.add_input(pair[1]);
    }
    reserve_reports(files, {request.report, request.markdown});

    const std::vector<std::pair<fs::path, TracePair>> pairs(by_name.begin(), by_name.end());
    const FolderDiff diff(request);
    std::vector<CheckResult> results;
    run_in_order(pairs.size(), available_cores(), [&](std::uint64_t index) -> Delivery {
        const TracePair& pair = pairs[index].second;
        CheckResult result =
            result_of(pairs[index].first, [&](CheckResult& own) { diff.compare(pair, own); });
        // A table of some other kind is no concern, as long as it has not changed.
        const bool is_no_trace = result.verdict == Verdict::broken &&
                                 !has_golden_name(result.replay) && have_same_bytes(pair);
        return [&results, is_no_trace, result = std::move(result)] {
            if (!is_no_trace) {
                results.push_back(result);
            }
            return true;
        };
    });
    if (results.empty()) {
        throw Error("neither folder has a trace",
                    "give folders with goldens, or with .csv, .tsv, .jsonl or .log files");
    }
    return results;
}

void note_comparison(CheckResult& result, const DiffResult& comparison) {
    if (const Difference& difference = comparison.vote.difference; !difference.equal()) {
        result.note_difference(difference, comparison.text);
    }
}

std::string tally_of_pairs(std::span<const CheckResult> results) {
    const auto count = [&](Verdict verdict) {
        return std::ranges::count(results, verdict, &CheckResult::verdict);
    };
    const auto if_any = [&](Verdict verdict, std::string_view words) {
        return count(verdict) > 0 ? fmt::format(", {} {}", count(verdict), words) : "";
    };
    return fmt::format("{} same, {} different{}{}", count(Verdict::passed), count(Verdict::failed),
                       if_any(Verdict::doubted, "in doubt"),
                       if_any(Verdict::broken, "not compared"));
}

}  // namespace ticktape
