#include "fuzzers/targets.hpp"

#include <ticktape/scene/scene.hpp>

#include "base/line_pattern.hpp"
#include "circuit/attached_harness.hpp"
#include "input/adaptors.hpp"
#include "input/formats/ltm_frame.hpp"
#include "input/formats/session.hpp"
#include "run/criteria/checked_run.hpp"
#include "run/exec/program_process.hpp"
#include "run/scenario/replay_file.hpp"
#include "run/scenario/scenario_builder.hpp"
#include "run/scenario/variations.hpp"
#include "scene/formats/scene_file.hpp"
#include "sim/snapshot/header.hpp"
#include "sim/snapshot/state_codec.hpp"
#include "support/crowd.hpp"
#include "support/text_input.hpp"
#include "tools/bench/baseline.hpp"
#include "tools/search/places.hpp"
#include "verify/diff/diff.hpp"
#include "view/trace_charts.hpp"
#include "wireworld/formats/pattern.hpp"

namespace ticktape::testing {
namespace {

/// Small, so that a large count is refused and not slowly obeyed.
constexpr std::uint64_t fuzzed_grid_memory = 1 << 20;

template <const RecordingFormat& format>
void parse_recording(std::string_view bytes) {
    const auto timing = static_cast<Timing>(bytes.size() % 3);
    std::unique_ptr<Recording> recording =
        format.open(text_file(bytes), {.rate = 59.94, .warn = ignore_warning, .timing = timing});
    if (timing == Timing::resample) {
        // One tick may take in all the rows, so their number is bounded.
        recording = resampled(with_length(std::move(recording), 2000), {}, {}, ignore_warning);
    }
    Input input;
    for (std::int32_t take = 0; take < 2000 && recording->next(input) > 0; ++take) {
    }
}

template <const PatternFormat& format>
void parse_pattern(std::string_view bytes) {
    InputFile file = text_file(bytes);
    static_cast<void>(format.recognises(file.peek_lines()));
    const PatternOptions options{.memory_limit = fuzzed_grid_memory, .warn = ignore_warning};
    const Grid grid = format.read(file, options);
    StringSink sink;
    rle_format.write(grid, options, sink);
    macrocell_format.write(grid, options, sink);
}

/// The name chooses the reader.
void parse_mesh(std::string_view bytes, const char* name) {
    const LoadedScene loaded = read_scene(text_file(bytes, name));
    static_cast<void>(loaded.scene->sweep({{0, 1, 0}, 0.5, 1}, {1, -2, 1}));
}

void parse_movie_frame(std::string_view bytes) {
    Losses losses;
    read_movie_frame(std::string("|").append(bytes),
                     {true, bytes.size() % 2 == 0, bytes.size() % 3}, losses);
}

void parse_replay(std::string_view bytes) {
    ScenarioBuilder builder;
    builder.add_file("a.toml", text_file(bytes, "a.toml"));
    const Scenario scenario = builder.build();
    pulse_trains(scenario.circuit.harness);
    for (const Expectation& expectation : scenario.criteria.expectations) {
        validate(expectation);
    }
}

void parse_project(std::string_view bytes) {
    InputFile file = text_file(bytes, "ticktape.toml");
    const Project project = read_project(file);
    scenario_of_flags(project.defaults);
}

/// The bytes are the content of the blocks, since no fuzzer would get past their checksums.
void parse_snapshot(std::string_view bytes) {
    StringSink sink;
    BlockWriter out(sink);
    std::uint64_t word = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        word = word >> 8 | std::uint64_t{static_cast<std::uint8_t>(bytes[i])} << 56;
        if (i % 8 == 7) {
            out.word(word);
        }
    }
    out.finish();
    if (bytes.size() % 8 == 0) {
        sink.text[sink.text.find('\n') - 1] = '1';  // The format.
    }
    BlockReader in(text_file(bytes.starts_with("ticktape") ? bytes : sink.text));
    Crowd::State crowd;
    Grid grid;
    std::vector<Leaf> state = leaves_of(crowd);
    state.push_back(leaves_of(grid).front());
    state.back().name = "cells";
    read_header(in);
    read_state(state, fuzzed_grid_memory, in);
    in.finish();
}

/// The bytes are a derived column, a rule and a measure, on a line each.
void judge_expressions(std::string_view bytes) {
    std::vector<Override> flags = {{&option_for_flag("model"), "fps"},
                                   {&option_for_flag("ticks"), "3"}};
    for (const char* flag : {"derive", "always", "measure"}) {
        if (const std::string_view line = take_until(bytes, '\n'); !line.empty()) {
            flags.push_back({&option_for_flag(flag), std::string(line)});
        }
    }
    static const std::vector<ModelType> models = builtin_models();
    const Scenario scenario = scenario_of_flags(flags);
    CheckedRun(scenario, scenario.plan, scenario.criteria.expectations, models, ignore_warning,
               {.measures = true, .closeness = true})
        .finish(Extent::whole_run);
}

/// A form feed separates a kit's tape from the trace of its replay.
void compare_session(std::string_view bytes) {
    const std::string_view tape = take_until(bytes, '\f');
    const Session session = read_session({{}, {"a.tape"}, [&] { return text_file(tape); }});
    static_cast<void>(session.first_other_tick(text_file(bytes)));
}

/// The first line is a pattern of `--fail-on`, and the rest is searched.
void search_line(std::string_view bytes) {
    const LinePattern pattern{std::string(take_until(bytes, '\n'))};
    static_cast<void>(pattern.search(bytes));
}

void parse_drawing(std::string_view bytes) {
    const std::string alphabet(take_until(bytes, '\n'));
    read_pattern(
        text_file(bytes),
        {.memory_limit = fuzzed_grid_memory, .alphabet = alphabet, .warn = ignore_warning});
}

/// A form feed separates the two traces. Their length chooses among the options.
void compare_traces(std::string_view bytes, TableOptions table) {
    const std::string_view first = take_until(bytes, '\f');
    const std::string_view second = bytes.empty() ? first : bytes;
    table.repeats = static_cast<Repeats>(first.size() / 6 % 3);
    const DiffOptions options{.table = std::move(table),
                              .overlap = first.size() % 5 == 0,
                              .tolerance = {.ulps = first.size() % 3}};
    // Only a trace that can be read again has its equal ticks skipped.
    TraceSource source(text_file(first));
    if (first.size() % 7 < 3) {
        source.keep();
    }
    const Difference difference = diff_traces(source, text_file(second), options);
    describe(difference);
    summarise(difference);
    if (first.size() % 2 == 0) {
        const std::array traces = {PlayedTrace{"a", PlayedFile{text_file(first)}},
                                   PlayedTrace{"b", PlayedFile{text_file(second)}}};
        const FrameOptions frames{.most_bytes = 1 << 14, .marks = marks_of(difference)};
        chart_difference(read_frames(traces, options, frames), difference, nullptr);
    }
}

TableOptions options_for(std::string_view bytes) {
    return {
        .phase = "system", .by_row = bytes.size() % 3 == 0, .has_header = bytes.size() % 4 != 0};
}

void read_to_end(RowReader& reader) {
    while (reader.next_row()) {
    }
}

/// The reader alone, whatever format the bytes look like.
template <RowForm::Kind kind>
void parse_log(std::string_view bytes) {
    read_to_end(*rows_of_log(text_file(bytes), {kind}, options_for(bytes)));
}

void parse_any_layout(std::string_view bytes) {
    read_to_end(*rows_of_file(text_file(bytes), options_for(bytes)));
}

constexpr auto all_targets = std::to_array<FuzzTarget>({
    {"csv", parse_recording<input_csv_format>},
    {"tape", parse_recording<tape_format>},
    {"rae", parse_recording<rae_format>},
    {"evemu", parse_recording<evemu_format>},
    {"ltm", parse_recording<ltm_format>},
    {"frame", parse_movie_frame},
    {"rle", parse_pattern<rle_format>},
    {"mc", parse_pattern<macrocell_format>},
    {"mcl", parse_pattern<mcell_format>},
    {"txt", parse_pattern<text_format>},
    {"alphabet", parse_drawing},
    {"png", parse_pattern<png_format>},
    {"gif", parse_pattern<gif_format>},
    {"scene", [](std::string_view bytes) { read_scene(text_file(bytes)); }},
    {"obj", [](std::string_view bytes) { parse_mesh(bytes, "a.obj"); }},
    {"gltf", [](std::string_view bytes) { parse_mesh(bytes, "a.gltf"); }},
    {"toml", parse_replay},
    {"project", parse_project},
    {"rules", judge_expressions},
    {"vary", [](std::string_view bytes) { read_varied(bytes); }},
    {"places", [](std::string_view bytes) { read_places(bytes); }},
    {"regex", search_line},
    {"session", compare_session},
    {"baseline", [](std::string_view bytes) { read_baseline(text_file(bytes)); }},
    {"hello", [](std::string_view bytes) { read_greeting(text_file(bytes)); }},
    {"snapshot", parse_snapshot},
    // This also covers gzip, UTF-16 and CSV.
    {"traces", [](std::string_view bytes) { compare_traces(bytes, {}); }},
    {"logs", [](std::string_view bytes) { compare_traces(bytes, {.key = {"frame"}}); }},
    {"jsonl", parse_log<RowForm::Kind::json>},
    {"pairs", parse_log<RowForm::Kind::equals>},
    {"dump", parse_log<RowForm::Kind::colon>},
    {"headings", parse_log<RowForm::Kind::bare>},
    {"phases", [](std::string_view bytes) { compare_traces(bytes, {.phase = "system"}); }},
    {"loose", parse_any_layout},
});

}  // namespace

std::span<const FuzzTarget> fuzz_targets() {
    return all_targets;
}

}  // namespace ticktape::testing
