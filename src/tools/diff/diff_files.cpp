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
#include "run/scenario/choices.hpp"
#include "run/scenario/file_kind.hpp"
#include "run/scenario/replay_paths.hpp"
#include "run/scenario/scenario_builder.hpp"
#include "run/scenario/scenario_input.hpp"
#include "sim/model/state_hash.hpp"
#include "table/files/flag_advice.hpp"
#include "verify/diff/line_up.hpp"
#include "view/player/player.hpp"
#include "view/report_page.hpp"
#include "view/trace_charts.hpp"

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
    doubt_wide_tolerances(flags, request.warn);
    DiffOptions options = request.options;
    const std::vector<ColumnTolerance>& defaults = flags.criteria.tolerances;
    options.column_tolerances.insert(options.column_tolerances.begin(), defaults.begin(),
                                     defaults.end());
    options.table = request.table.value_or(flags.plan.table);
    options.table.renames = request.options.table.renames;
    options.rotations = flags.criteria.rotations;
    options.table.puts_off_cut = true;
    options.allowed = flags.allowed;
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

std::string diff_page(const DiffResult& result, std::span<const Peer> peers, Scout& scout,
                      const Scenario& background, const StageOptions& stage) {
    const Vote& vote = result.vote;
    const Difference& difference = vote.difference;
    const auto played = [&](std::size_t side) {
        return played_file(peers[vote.shown[side]].source, difference.labels[side],
                           vote.options.table, background);
    };
    std::array traces = {played(0), played(1)};
    show_input(*traces[0].file, vote.options.table, background);
    const FrameOptions wanted = options_for_report(&difference, {}, background);
    ThinnedFrames frames = peers.size() > 2
                               ? read_frames(traces, vote.options, wanted)
                               : read_frames(traces, vote.options, wanted, scout, difference);
    const MakePlayer player = [&](std::size_t most_bytes) {
        return player_element(std::move(frames), stage, most_bytes);
    };
    const ReportSection section{
        difference.names[0] + " against " + difference.names[1],
        difference.equal() ? "" : summarise(difference) + '\n' + describe_causes(difference),
        result.text, [&] {
            return Pictures{chart_difference(frames, difference, stage.scene),
                            difference.equal() || frames.has_word_keys ? nullptr : player};
        }};
    Report report{.verdict = "The traces agree",
                  .is_good = difference.equal() && difference.reservation.empty(),
                  .groups = {{"", {}, {section}}}};
    if (!difference.equal()) {
        report.verdict = "The traces differ";
    } else if (!report.is_good) {
        report.verdict = "In doubt: the cells agree, but " + difference.reservation;
    }
    return report_page(report);
}

/// Where a golden's hash of the ticks so far differs, the difference may have begun in any tick
/// since the row before.
void note_hashed_ticks(Difference& difference, const std::filesystem::path& trace) {
    const ColumnDifference* hash = find_named(difference.columns, skipped_hash_name);
    if (hash == nullptr && has_golden_name(trace)) {
        hash = find_named(difference.columns, chain_name);
    }
    if (hash == nullptr || hash->first.moment != difference.first_differences.front().key.moment) {
        return;
    }
    std::int64_t first = 0;
    for (const ContextRow& row : difference.context) {
        if (row.moment < hash->first.moment) {
            first = row.moment.tick.value_or(-1) + 1;
        }
    }
    if (first >= 0 && first < hash->first.moment.tick) {
        difference.skipped_from = first;
    }
}

/// Two traces need no vote. `scout` is null unless they are to be read again, for a page.
Vote compare_peers(std::span<Peer> peers, DiffOptions options, const Both<std::string>& names,
                   Scout* scout) {
    const std::vector<Warning> warnings = line_up_by_time(peers, options);
    Vote vote;
    if (peers.size() > 2) {
        vote = hold_vote(peers, options);
    } else {
        if (scout != nullptr) {
            peers[0].source.keep();
            peers[1].source.keep();
        }
        options.shifts[1] = peers[1].shift;
        vote.difference = diff_traces(peers[0].source, peers[1].source, options, names, scout);
        vote.options = options;
    }
    Difference& difference = vote.difference;
    if (difference.cut) {
        throw Error(*difference.cut);
    }
    difference.warnings.insert(difference.warnings.begin(), warnings.begin(), warnings.end());
    for (const Warning& warning : difference.warnings) {
        if (warning.doubt && !options.allowed.contains(*warning.doubt) &&
            difference.reservation.empty()) {
            difference.reservation = "some rows are not compared";
        }
    }
    return vote;
}

}  // namespace

DiffResult diff_files(const DiffRequest& request) {
    require_sound_request(request);
    const DiffOptions options = options_with_flags(request);
    const Scenario background = background_of(request);
    if (!request.input.empty() && !background.input.recording) {
        throw Error(background.file, "this holds no recorded input",
                    "give a recording, or a replay with one");
    }
    doubt_idle_flags(background, request.warn);
    FilesInUse files = files_of(background);
    for (const std::filesystem::path& trace : request.traces) {
        files.add_input(trace);
    }
    reserve_reports(files, {request.report, request.markdown});

    std::vector<Peer> peers = open_peers(request);
    Scout scout(limits::scouted_bytes, limits::reported_entities);
    DiffResult result;
    try {
        result.vote =
            compare_peers(peers, options, request.names, request.report.empty() ? nullptr : &scout);
    } catch (const NeedsFlags& refusal) {
        std::vector<TraceSource> sources;
        std::ranges::transform(peers, std::back_inserter(sources), &Peer::source);
        throw with_all_flags(refusal, sources, options.table,
                             !options.overlap && request.shifts.empty());
    }
    Difference& difference = result.vote.difference;
    note_hashed_ticks(difference, request.traces.back());
    std::ranges::for_each(difference.warnings, request.warn);
    result.text = (peers.size() > 2 ? describe(result.vote) : "") +
                  describe(difference, request.most_listed) +
                  describe_input_at(difference, background);
    if (!request.report.empty()) {
        write_file(request.report,
                   diff_page(result, peers, scout, background,
                             stage_for_report(background, request.models, request.space)));
    }
    return result;
}

}  // namespace ticktape
