#include "check/check.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "expect/verifier.hpp"
#include "io/output_file.hpp"
#include "run/trace_source.hpp"

namespace ticktape {
namespace {

namespace fs = std::filesystem;

/// NAME for `NAME.replay.toml`, which may be gzipped; otherwise nothing.
std::optional<std::string> replay_name(const fs::path& path) {
    const std::string name = path.filename().string();
    for (const std::string_view suffix : {".replay.toml", ".replay.toml.gz"}) {
        if (to_lower(name).ends_with(suffix)) {
            return name.substr(0, name.size() - suffix.size());
        }
    }
    return std::nullopt;
}

/// The gzipped golden if only that exists, and otherwise the plain one.
fs::path golden_of(const fs::path& replay) {
    const std::string name = replay_name(replay).value_or(replay.stem().string());
    const fs::path plain = replay.parent_path() / (name + ".trace.csv");
    const fs::path packed = replay.parent_path() / (name + ".trace.csv.gz");
    return !fs::exists(plain) && fs::exists(packed) ? packed : plain;
}

class Check {
public:
    Check(const fs::path& replay, const CheckOptions& options, std::span<const ModelType> models)
        : scenario_(load_scenario(replay, options.overrides)),
          golden_(golden_of(replay)),
          models_(models) {}

    void verify(CheckResult& result, const Warn& warn) const {
        Runner runner(scenario_, models_, {warn});
        Verifier verifier(scenario_.expectations,
                          [&](std::string_view list) { return runner.select(list); });
        runner.watch(verifier);
        if (fs::exists(golden_)) {
            result.difference =
                diff_traces(InputFile(golden_), InputFile({"this run"}, trace_source(runner)));
            result.difference->names[0] = "golden";
            result.detail = result.difference->equal() ? "" : describe(*result.difference);
        } else if (scenario_.expectations.empty()) {
            result.detail = fmt::format(
                "There is no golden {}; `ticktape check --update` writes it.\n", golden_.string());
        } else {
            while (runner.next_row()) {
            }
        }
        verifier.finish(runner.tick());
        for (const Violation& violation : verifier.violations()) {
            result.detail += describe(violation) + '\n';
        }
        result.verdict = result.detail.empty() ? Verdict::passed : Verdict::failed;
    }

    void update(CheckResult& result, const Warn& warn) const {
        if (fs::exists(golden_)) {
            try {
                verify(result, ignore_warning);
            } catch (const Error& error) {
                // A damaged golden is replaced. If the fault is the run's, it comes up again below.
                result.detail = fmt::format("{}\n", error.what());
            }
        }
        if (result.verdict != Verdict::passed) {
            Runner runner(scenario_, models_, {warn});
            const std::unique_ptr<Sink> output = open_output(golden_);
            write_trace(runner, *output);
            output->finish();
            result.verdict = Verdict::updated;
        }
    }

private:
    Scenario scenario_;
    fs::path golden_;
    std::span<const ModelType> models_;
};

}  // namespace

std::vector<fs::path> find_replays(std::span<const std::string> paths) {
    std::vector<fs::path> replays;
    for (const std::string& path : paths) {
        const std::size_t before = replays.size();
        if (!fs::exists(path)) {
            throw Error({path}, "there is no such file or folder", "check the path");
        }
        if (fs::is_directory(path)) {
            for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path)) {
                if (replay_name(entry.path()) && !entry.is_directory()) {
                    replays.push_back(entry.path().lexically_normal());
                }
            }
        } else if (format_extension(path) == ".toml") {
            replays.push_back(fs::path(path).lexically_normal());
        }
        if (replays.size() == before) {
            throw Error({path}, "no replay found",
                        "give NAME.replay.toml files, or folders with them");
        }
    }
    std::sort(replays.begin(), replays.end());
    replays.erase(std::unique(replays.begin(), replays.end()), replays.end());
    return replays;
}

CheckResult check_replay(const fs::path& replay, const CheckOptions& options,
                         std::span<const ModelType> models, const Warn& warn) {
    CheckResult result;
    result.replay = replay;
    try {
        const Check check(replay, options, models);
        options.update ? check.update(result, warn) : check.verify(result, warn);
    } catch (const Error& error) {
        result.verdict = Verdict::broken;
        result.detail = fmt::format("{}\n", error.what());
    }
    return result;
}

}  // namespace ticktape
