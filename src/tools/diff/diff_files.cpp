#include "tools/diff/diff_files.hpp"

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include <fmt/format.h>

#include <ticktape/error.hpp>
#include <ticktape/scene/scene.hpp>

#include "base/io/output_file.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "playback/failure_marks.hpp"
#include "playback/played_tables.hpp"
#include "run/scenario/input_context.hpp"
#include "run/scenario/scenario_builder.hpp"
#include "table/files/file_table.hpp"
#include "verify/diff/line_up.hpp"
#include "view/diff_picture.hpp"
#include "view/player/player.hpp"
#include "view/report_page.hpp"

namespace ticktape {
namespace {

/// The recording and the scene behind the traces.
ScenarioDraft background_of(const DiffRequest& request) {
    ScenarioBuilder builder;
    if (!request.input.empty()) {
        builder.add_file(request.input);
    }
    builder.add_flags(request.overrides);
    builder.forget(OptionGroup::table);
    return builder.build();
}

void require_sound_request(const DiffRequest& request) {
    if (std::ranges::count(request.traces, "-") > 1) {
        throw Error("both traces are stdin", "name a file for one of them");
    }
    if (request.traces.size() > limits::compared_traces) {
        throw Error(fmt::format("{} traces are past the limit of {}", request.traces.size(),
                                limits::compared_traces),
                    "compare them in groups");
    }
    if (!request.shifts.empty() && request.shifts.size() + 1 != request.traces.size()) {
        throw Error({"--shift"},
                    fmt::format("there are {} but {}", count_of(request.traces.size(), "trace"),
                                count_of(request.shifts.size(), "shift")),
                    "give one for each trace after the first, as in --shift 3,0");
    }
}

DiffOptions options_with_flags(const DiffRequest& request) {
    const Scenario flags = scenario_of_flags(request.overrides);
    DiffOptions options = request.options;
    options.table = flags.plan.table;
    options.table.renames = request.options.table.renames;
    options.rotations = flags.criteria.rotations;
    options.may_use_thread = true;
    return options;
}

std::vector<Peer> open_peers(const DiffRequest& request) {
    std::vector<Peer> peers;
    peers.reserve(request.traces.size());
    for (const std::filesystem::path& path : request.traces) {
        peers.push_back({InputFile(path)});
    }
    for (std::size_t i = 0; i < request.shifts.size(); ++i) {
        peers[i + 1].shift = request.shifts[i];
    }
    return peers;
}

/// It is empty for traces that can be compared but not played, as when their keys are words.
std::string diff_player(const Vote& vote, std::span<const Peer> peers, const Scenario& background,
                        const StageOptions& stage, std::size_t most_bytes) {
    try {
        const auto open = [&](std::size_t side) {
            return FileTable(peers[vote.shown[side]].source.another(), vote.options.table_of(side));
        };
        FileTable a = open(0);
        FileTable b = open(1);
        std::array tables = {played_file(a, vote.difference.names[0], background),
                             played_file(b, vote.difference.names[1], background)};
        show_input(tables[0], background);
        tables[1].renames = vote.options.table.renames;
        return player_element(read_frames(tables, options_for_report(marks_of(vote.difference))),
                              stage, most_bytes);
    } catch (const Error&) {
        return "";
    }
}

std::string diff_page(const DiffResult& result, std::span<const Peer> peers,
                      const Scenario& background, const StageOptions& stage) {
    const Vote& vote = result.vote;
    const Difference& difference = vote.difference;
    DiffPicture picture(difference);
    diff_traces(peers[vote.shown[0]].source.another(), peers[vote.shown[1]].source.another(),
                vote.options, {}, &picture);
    const MakePlayer player = [&](std::size_t most_bytes) {
        return diff_player(vote, peers, background, stage, most_bytes);
    };
    ReportPage page;
    page.add_section(difference.names[0] + " against " + difference.names[1], result.text,
                     picture.svg(stage.scene), difference.equal() ? nullptr : player);
    return page.html(
        difference.equal() ? "The traces agree" : "The traces differ: " + summarise(difference),
        difference.equal());
}

}  // namespace

DiffResult diff_files(const DiffRequest& request) {
    require_sound_request(request);
    DiffOptions options = options_with_flags(request);
    const Scenario background = background_of(request);
    if (!request.input.empty() && !background.input.recording) {
        throw Error(background.file, "this holds no recorded input",
                    "give a recording, or a replay with one");
    }
    warn_of_idle_flags(background, request.warn);
    FilesInUse files = files_of(background);
    for (const std::filesystem::path& trace : request.traces) {
        files.add_input(trace);
    }
    files.require_unused(request.report);
    const std::unique_ptr<Sink> report =
        request.report.empty() ? nullptr : open_output(request.report);

    std::vector<Peer> peers = open_peers(request);
    if (const std::string note = line_up_by_time(peers, options); !note.empty()) {
        request.warn({}, note);
    }
    DiffResult result;
    if (peers.size() > 2 || report) {
        result.vote = hold_vote(peers, options);
    } else {
        options.shifts[1] = peers[1].shift;
        result.vote.difference =
            diff_traces(std::move(peers[0].source), std::move(peers[1].source), options);
    }
    const Difference& difference = result.vote.difference;
    for (const std::string& doubt : difference.doubts) {
        request.warn({}, doubt);
    }
    result.text = (peers.size() > 2 ? describe(result.vote) : "") +
                  describe(difference, request.most_listed) +
                  describe_input_at(difference, background);
    if (report) {
        report->write(diff_page(result, peers, background,
                                stage_of(background, request.models, request.space)));
        report->finish();
    }
    return result;
}

}  // namespace ticktape
