#include "tools/convert/convert.hpp"

#include <memory>
#include <string_view>

#include <ticktape/error.hpp>

#include "base/io/output_file.hpp"
#include "run/scenario/scenario_builder.hpp"
#include "run/scenario/scenario_input.hpp"
#include "wireworld/formats/pattern.hpp"

namespace ticktape {
namespace {

constexpr std::string_view writable_formats =
    "write a recording as .csv, .tape or .rae, and a pattern as .rle, .mc, .txt or .png";

Location output_name(const ConvertRequest& request) {
    return {request.out == "-" ? "stdout" : request.out.string()};
}

void convert_recording(const Scenario& scenario, const RecordingFormat& format,
                       const ConvertRequest& request, const Warn& warn) {
    if (!scenario.input.recording) {
        throw Error(output_name(request),
                    "this is a format for recordings, and the input holds none", writable_formats);
    }
    const std::unique_ptr<Sink> sink = open_output(request.out);
    write_recording(scenario, scenario.plan, {format.start_writer, *sink, output_name(request)},
                    warn);
    sink->finish();
}

void convert_pattern(const Scenario& scenario, const std::filesystem::path& format_name,
                     const ConvertRequest& request, const Warn& warn) {
    const Location name = output_name(request);
    if (!scenario.circuit.pattern) {
        throw Error(name, "the extension names no recording format that can be written",
                    writable_formats);
    }
    refuse_groups(request.overrides, {OptionGroup::recording, OptionGroup::length},
                  "that is for recordings, and only `run --save` advances a pattern");
    const PatternFormat& format = *blame(name, [&] { return &pattern_format_for(format_name); });
    const PatternOptions options =
        scenario.circuit.pattern_options(scenario.plan.engine.memory, warn);
    const std::unique_ptr<Sink> sink = open_output(request.out);
    write_pattern(read_pattern(scenario.circuit.pattern.open(), options), format, options, name,
                  *sink);
    sink->finish();
}

}  // namespace

void convert(const ConvertRequest& request, const Warn& warn) {
    if (request.out == "-" && !request.extension) {
        throw Error("stdout has no extension to name a format", "pass --to, such as --to tape");
    }
    const std::filesystem::path format_name =
        request.extension ? "out." + *request.extension : request.out.string();
    const Scenario scenario = load_scenario(request.in, request.overrides);
    files_of(scenario).require_unused(request.out);
    warn_of_idle_flags(scenario, warn);
    // A replay may hold both kinds, and then the output's format chooses.
    if (const RecordingFormat* const format = writable_recording_format(format_name)) {
        convert_recording(scenario, *format, request, warn);
    } else {
        convert_pattern(scenario, format_name, request, warn);
    }
}

}  // namespace ticktape
