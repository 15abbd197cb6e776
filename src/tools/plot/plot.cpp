#include "tools/plot/plot.hpp"

#include <algorithm>
#include <deque>
#include <iterator>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ticktape/error.hpp>

#include "base/io/output_file.hpp"
#include "base/limits.hpp"
#include "base/text.hpp"
#include "run/loop/subject.hpp"
#include "run/scenario/choices.hpp"
#include "run/scenario/file_kind.hpp"
#include "run/scenario/holds_trace.hpp"
#include "run/scenario/scenario_builder.hpp"
#include "run/scenario/scenario_input.hpp"
#include "verify/diff/diff.hpp"
#include "view/gltf/run_gltf.hpp"
#include "view/level_picture.hpp"
#include "view/player/player.hpp"
#include "view/report_page.hpp"
#include "view/trace_charts.hpp"

namespace ticktape {
namespace {

void refuse_flags_of_runs(const PlotRequest& request) {
    const bool moves = picture_kind_of(request.out) != PictureKind::charts;
    for (const Override& given : request.overrides) {
        const OptionGroup group = given.option->group;
        const bool says_how_it_looks =
            moves && (given.option->flag == "rate" || group == OptionGroup::model);
        if (given.is_flag() && group != OptionGroup::columns && group != OptionGroup::scene &&
            group != OptionGroup::table && !says_how_it_looks) {
            throw Error(given.where(), "a trace is drawn as it is, and not run",
                        "leave it out, or give the replay");
        }
    }
}

bool have_same_ticks(const Scenario& a, const Scenario& b) {
    return rate_of_run(a) == rate_of_run(b) && is_uneven(a) == is_uneven(b);
}

/// The one or two traces that are drawn, from files or from runs.
class PlotSources {
public:
    /// Only the runs of a page are checked against their expectations. Throws Error, also if the
    /// output would replace an input.
    PlotSources(const PlotRequest& request, const TracePlotOptions& options,
                std::span<const ModelType> models, const Warn& warn)
        : is_page_(picture_kind_of(request.out) == PictureKind::page),
          flags_(scenario_of_flags(request.overrides)),
          models_(models),
          warn_(warn) {
        scenes_.share(flags_.scene);
        comparison_.table = flags_.plan.table;
        comparison_.columns = options.columns;
        comparison_.may_use_thread = true;
        if (!options.key.empty()) {
            comparison_.table.key = blame({"--key"}, [&] { return read_key_list(options.key); });
        }
        open(request);
        if (std::ranges::none_of(sides_, &Side::is_run)) {
            refuse_flags_of_runs(request);
        } else {
            choose_keys_of_runs(!options.key.empty());
        }
        for (Side& side : sides_) {
            if (side.is_run()) {
                start(side);
            }
        }
    }

    /// The first scenario with a scene, or else the first, or else just the flags.
    [[nodiscard]] const Scenario& background() const {
        const Scenario* best = &flags_;
        for (const Side& side : sides_) {
            if (side.scenario && (best == &flags_ || (!best->scene && side.scenario->scene))) {
                best = side.scenario.get();
            }
        }
        return *best;
    }

    /// Reads the traces to their ends. Two files are compared first, so that their frames can keep
    /// what differs. A run is marked as it goes.
    ThinnedFrames read(FrameOptions wanted) {
        const bool are_two_files =
            sides_.size() == 2 && std::ranges::none_of(sides_, &Side::is_run);
        if (are_two_files) {
            comparison_.keys_suffice = true;
            const Difference difference =
                diff_traces(*sides_[0].file, *sides_[1].file, comparison_);
            wanted.keep(difference);
        }
        wanted.marks_difference = is_page_ && !are_two_files;
        ThinnedFrames frames = read_frames(played_sides(), comparison_, wanted);
        if (are_two_files && is_page_ && frames.difference->equal()) {
            frames.notes.emplace_back("The traces agree.");
        }
        mark_broken_rules(frames);
        return frames;
    }

    /// Throws Error unless each pattern selects a column of the first trace.
    void require_columns(std::span<const std::string> patterns, const Location& flag) {
        Side& first = sides_.front();
        const std::vector<std::string_view> names =
            first.run ? names_of(first.run->table().columns().all())
                      : std::vector<std::string_view>(first.columns.begin(), first.columns.end());
        for (const std::string& pattern : patterns) {
            if (std::ranges::none_of(names, [&](auto name) { return selects(pattern, name); })) {
                throw Error(flag, "no column matches " + quote(pattern),
                            suggest(pattern, names, "check it against the header"));
            }
        }
    }

private:
    struct Side {
        std::string path;
        std::optional<TraceSource> file{};
        std::vector<std::string> columns{};    ///< Of the file.
        std::unique_ptr<Scenario> scenario{};  ///< In place of a file, with its run.
        std::optional<CheckedRun> run{};

        [[nodiscard]] bool is_run() const { return scenario != nullptr; }
    };

    void open(const PlotRequest& request) {
        if (request.files.size() > 2) {
            throw Error("a picture can show at most two traces", "give one or two");
        }
        FilesInUse files = files_of(flags_);
        for (const std::string& path : request.files) {
            files.add_input(path);
        }
        files.require_unused(request.out);
        for (const std::string& path : request.files) {
            Side& side = sides_.emplace_back();
            side.path = path;
            InputFile file(path);
            if (holds_trace(file, comparison_.table, MixedCsv::trace)) {
                survey(side.file.emplace(std::move(file)), side);
                continue;
            }
            ScenarioDraft draft =
                load_without_trace_choice(path, std::move(file), request.overrides);
            scenes_.share(draft.scene);
            side.scenario = std::make_unique<Scenario>(std::move(draft));
            files_of(*side.scenario).require_unused(request.out);
        }
    }

    void survey(TraceSource& file, Side& side) const {
        file.keep();
        TraceOutline outline = outline_of(file, comparison_.table);
        // Words come after all numbers.
        if (outline.span && !outline.span->last.position()) {
            throw Error({file.name().source, outline.last_line},
                        quote(outline.span->last.cell) + " is no number",
                        "name a column of numbers with --key");
        }
        std::ranges::for_each(outline.warnings, warn_);
        side.columns = std::move(outline.columns);
    }

    /// Entities are named as the first run names them. Runs of two rates are lined up by time.
    void choose_keys_of_runs(bool has_given_key) {
        TableOptions& table = comparison_.table;
        const std::vector<std::string> given = table.key;
        const Scenario& first = *std::ranges::find_if(sides_, &Side::is_run)->scenario;
        table = choose_comparison(first, models_, {.table = table}).table;
        if (given.size() > 1) {
            table.key = given;
        }
        const bool have_two_rates = std::ranges::count_if(sides_, &Side::is_run) == 2 &&
                                    !have_same_ticks(first, *sides_[1].scenario);
        if (has_given_key || have_two_rates) {
            table.key.front() = has_given_key ? given.front() : time_column_name;
            table.other_key.clear();
            comparison_.ignores_tick = true;
        }
    }

    void start(Side& side) {
        const Scenario& scenario = *side.scenario;
        RunPlan plan = scenario.plan;
        const bool can_start_twice = !scenario.input.is_piped() &&
                                     !scenario.circuit.pattern.is_pipe() &&
                                     !scenario.resume.snapshot;
        if (is_page_ && !plan.columns.list && traits_of(plan.subject).shows_state &&
            can_start_twice) {
            const Side& other = &side == &sides_.front() ? sides_.back() : sides_.front();
            plan.columns = columns_to_play(
                *start_subject(scenario, plan, models_, {ignore_warning}), scenario, other.columns);
        }
        plan.columns.has_time = comparison_.table.is_key(time_column_name);
        std::span<const Expectation> expectations;
        if (is_page_ && !scenario.resume.snapshot) {
            expectations = scenario.criteria.expectations;
        }
        side.run.emplace(scenario, plan, expectations, models_, warn_);
    }

    std::vector<PlayedTrace> played_sides() {
        const auto short_name = [](const Side& side) {
            return std::filesystem::path(side.file ? side.file->name().source : side.path)
                .filename()
                .string();
        };
        const bool needs_folders =
            sides_.size() > 1 && short_name(sides_.front()) == short_name(sides_.back());
        std::vector<PlayedTrace> traces;
        for (Side& side : sides_) {
            const std::string label = needs_folders ? side.path : short_name(side);
            traces.push_back(side.run
                                 ? played_run(*side.run, label)
                                 : played_file(*side.file, label, comparison_.table, background()));
        }
        return traces;
    }

    /// Marks are at ticks, so runs that are lined up by time get none.
    void mark_broken_rules(Frames& frames) {
        for (Side& side : sides_) {
            if (side.run && is_page_ && frames.key_name == tick_name) {
                std::ranges::move(marks_of(side.run->finish(Extent::whole_run)),
                                  std::back_inserter(frames.marks));
            }
        }
        std::ranges::stable_sort(frames.marks, {}, &FrameMark::key);
    }

    bool is_page_;
    SceneCache scenes_;
    ScenarioDraft flags_;
    std::span<const ModelType> models_;
    const Warn& warn_;
    DiffOptions comparison_;
    std::deque<Side> sides_;
};

std::string charts_of(PlotSources& sources, const TracePlotOptions& options) {
    const std::vector<std::string>& path = options.space.path;
    FrameOptions wanted{.most_bytes = limits::charted_bytes,
                        .most_entities = most_featured + most_faint,
                        .columns = options.columns};
    sources.require_columns(path, {"--path"});
    if (!wanted.columns.empty()) {
        wanted.columns.insert(wanted.columns.end(), path.begin(), path.end());
    }
    return chart_traces(sources.read(wanted),
                        {options.columns, path, sources.background().scene.get().get()});
}

void write_gltf(ThinnedFrames frames, const StageOptions& stage, const std::filesystem::path& path,
                const Warn& warn) {
    const std::string bytes = glb_of_run(frames, stage);
    if (frames.is_thinned()) {
        frames.notes.push_back(fmt::format("There is room for {} of the {} ticks.",
                                           frames.frames.size(), frames.frames.back().number + 1));
    }
    for (const std::string& note : frames.notes) {
        warn({path.string()}, note);
    }
    write_file(path, bytes);
}

}  // namespace

PictureKind picture_kind_of(const std::filesystem::path& path) {
    const std::string extension = format_extension(path);
    if (path == "-" || extension == ".svg") {
        return PictureKind::charts;
    }
    if (extension == ".png") {
        return PictureKind::still;
    }
    if (extension == ".gif") {
        return PictureKind::animation;
    }
    if (extension == ".html" || extension == ".htm") {
        return PictureKind::page;
    }
    if (extension == ".glb") {
        return PictureKind::gltf;
    }
    throw Error({path.string()}, "the extension names no picture format",
                "use .html, .svg or .glb for a run, and .png or .gif for a grid");
}

bool is_of_level(const PlotRequest& request) {
    const std::string& path = request.files.front();
    if (std::error_code ignored;
        request.files.size() > 1 || !std::filesystem::is_regular_file(path, ignored)) {
        return false;
    }
    InputFile file(path);
    const std::string extension = format_extension(path);
    // JSON Lines start as a glTF file does.
    const bool may_be_log = trim(file.peek(1)).starts_with('{') && extension != ".gltf";
    return !may_be_log && holds_scene(file) &&
           (extension == ".gltf" || !holds_trace(file, {}, MixedCsv::trace));
}

void plot_level(const PlotRequest& request) {
    const std::filesystem::path path = request.files.front();
    const PictureKind kind = picture_kind_of(request.out);
    if (kind != PictureKind::charts && kind != PictureKind::page) {
        throw Error({request.out.string()}, "a level alone is not drawn in that format",
                    "use .svg or .html");
    }
    for (const Override& given : request.overrides) {
        if (given.is_flag()) {
            throw Error(given.where(), "a level is drawn as it is, and nothing is run",
                        "leave it out, or give a replay");
        }
    }
    const LoadedScene level = read_scene(InputFile(path));
    FilesInUse files;
    files.add_input(path);
    for (const std::filesystem::path& other : level.other_files) {
        files.add_input(other);
    }
    files.require_unused(request.out);
    require_replaceable(request.out, FileKind::other);
    const std::string title = path.filename().string();
    const bool is_page = kind == PictureKind::page;
    const std::string svg =
        level_picture({.title = is_page ? "" : title, .scene = level.scene.get()});
    write_file(request.out, is_page ? picture_page(title, svg) : svg);
}

void plot_traces(const PlotRequest& request, const TracePlotOptions& options,
                 std::span<const ModelType> models, const Warn& warn) {
    const PictureKind kind = picture_kind_of(request.out);
    PlotSources sources(request, options, models, warn);
    require_replaceable(request.out, FileKind::other);
    sources.require_columns(options.columns, {"--columns"});
    if (kind == PictureKind::charts) {
        write_file(request.out,
                   blame({request.files.front()}, [&] { return charts_of(sources, options); }));
        return;
    }
    const StageOptions stage = stage_of(sources.background(), models, options.space);
    ThinnedFrames frames =
        sources.read({.most_bytes = limits::played_bytes, .columns = options.columns});
    if (kind == PictureKind::gltf) {
        write_gltf(std::move(frames), stage, request.out, warn);
        return;
    }
    const std::string title = fmt::format("{}", fmt::join(frames.labels, " against "));
    write_file(request.out, player_page(title, [&](std::size_t most_bytes) {
                   return player_element(std::move(frames), stage, most_bytes);
               }));
}

void plot_pixels(const PlotRequest& request, const GridPlotOptions& options,
                 std::span<const ModelType> models, const RunHooks& hooks) {
    if (request.files.size() > 1) {
        throw Error("a picture of a grid shows one run",
                    "give one file, or draw two traces as .svg");
    }
    InputFile file(request.files.front());
    if (holds_trace(file, {}, MixedCsv::trace)) {
        throw Error(file.whole(), "this is a trace, and holds no grid", "draw it as .svg");
    }
    const Scenario scenario =
        load_without_trace_choice(request.files.front(), std::move(file), request.overrides);
    files_of(scenario).require_unused(request.out);
    // Nothing tells a picture of a grid from a pattern.
    require_replaceable(request.out, FileKind::pattern);
    const std::unique_ptr<Sink> sink = open_output(request.out);
    blame({request.out.string()}, [&] { plot_grid(scenario, models, options, hooks, *sink); });
    sink->finish();
}

}  // namespace ticktape
