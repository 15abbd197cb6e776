#include "tools/convert/convert.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <memory>
#include <string_view>
#include <utility>
#include <vector>

#include <ticktape/error.hpp>

#include "base/io/output_file.hpp"
#include "input/formats/session.hpp"
#include "run/scenario/file_kind.hpp"
#include "run/scenario/holds_trace.hpp"
#include "run/scenario/scenario_builder.hpp"
#include "run/scenario/scenario_input.hpp"
#include "table/files/file_table.hpp"
#include "table/files/flag_advice.hpp"
#include "table/table_writer.hpp"
#include "wireworld/formats/pattern.hpp"

namespace ticktape {
namespace {

constexpr std::string_view writable_formats =
    "write a recording as .csv, .tape or .rae, a pattern as .rle, .mc, .txt or .png, and a trace "
    "as .csv";

Location output_name(const ConvertRequest& request) {
    return {request.out == "-" ? "stdout" : request.out.string()};
}

void convert_recording(const Scenario& scenario, const RecordingFormat& format,
                       const ConvertRequest& request, const Warn& warn) {
    if (!scenario.input.recording) {
        throw Error(output_name(request),
                    "this is a format for recordings, and the input holds none", writable_formats);
    }
    require_replaceable(request.out, FileKind::recording);
    for (const SourcedText& parameter : read_session(scenario.input.recording).parameters) {
        warn.allowing(scenario.allowed)
            .doubt(Doubt::lost_input, parameter.where,
                   "dropped the parameter " + quote(parameter.text));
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
    require_replaceable(request.out, FileKind::pattern);
    const std::unique_ptr<Sink> sink = open_output(request.out);
    write_pattern(read_pattern(scenario.circuit.pattern.open(), options), format, options, name,
                  *sink);
    sink->finish();
}

/// The key, the phase and the entity come first. A vector in one cell gives way to its parts.
std::vector<Column> columns_to_write(const FileTable& table) {
    const ColumnSet& all = table.columns();
    std::vector<Column> columns = {all[table.key_column()]};
    if (table.phase_column()) {
        columns.push_back(all[*table.phase_column()]);
    }
    std::ranges::copy_if(all.all(), std::back_inserter(columns), &Column::names_entity);
    std::multimap<std::size_t, const Column*> in_order;
    for (std::size_t index = 0; index < all.size(); ++index) {
        if (index != table.key_column() && index != table.phase_column() &&
            !all[index].names_entity && !all[index].hidden) {
            in_order.emplace(table.whole_of(index).value_or(index), &all[index]);
        }
    }
    for (const auto& [place, column] : in_order) {
        columns.push_back(*column);
    }
    return columns;
}

void convert_trace(InputFile file, const TableOptions& options, const ConvertRequest& request,
                   const Warn& warn) {
    refuse_groups(request.overrides,
                  {OptionGroup::recording, OptionGroup::length, OptionGroup::pattern},
                  "the input is a trace, and that is for recordings or patterns");
    FilesInUse files;
    files.add_input(request.in);
    files.require_unused(request.out);
    require_replaceable(request.out, FileKind::trace);
    const std::unique_ptr<Sink> sink = open_output(request.out);
    const TraceSource source(std::move(file));
    std::optional<FileTable> read;
    try {
        read.emplace(source, options, Survey::always);
    } catch (const NeedsFlags& refusal) {
        throw with_all_flags(refusal, {&source, 1}, options, false);
    }
    FileTable& table = *read;
    std::ranges::for_each(table.warnings(), warn);
    if (const std::optional<Warning>& words = table.other_text().first_words()) {
        warn(*words);
    }
    const std::vector<Column> columns = columns_to_write(table);
    copy_rows(table, *csv_format.start_writer(columns, *sink, FileStart::new_file));
    sink->finish();
}

bool has_flag_of(std::span<const Override> overrides, OptionGroup group) {
    return std::ranges::any_of(
        overrides, [group](const Override& given) { return given.option->group == group; });
}

}  // namespace

void convert(const ConvertRequest& request, const Warn& warn) {
    if (request.out == "-" && !request.extension) {
        throw Error("stdout has no extension to name a format", "pass --to, such as --to tape");
    }
    const std::filesystem::path format_name =
        request.extension ? "out." + *request.extension : request.out.string();
    InputFile file(request.in);
    const TableOptions reading = scenario_of_flags(request.overrides).plan.table;
    const bool writes_csv = format_extension(format_name) == csv_format.extension;
    // With no column of input, CSV is still a recording if it is treated as one.
    const std::optional<CsvLayout> table = find_layout(file, reading).table;
    const bool is_treated_as_recording =
        table && !table->is_loose &&
        (!writes_csv || has_flag_of(request.overrides, OptionGroup::recording) ||
         has_flag_of(request.overrides, OptionGroup::length));
    if (has_flag_of(request.overrides, OptionGroup::table) ||
        (!is_treated_as_recording && holds_trace(file, reading, MixedCsv::recording))) {
        if (!writes_csv) {
            throw Error(output_name(request), "the input is a trace, and this is no CSV",
                        writable_formats);
        }
        convert_trace(std::move(file), reading, request, warn);
        return;
    }
    ScenarioBuilder builder;
    builder.add_file(request.in, std::move(file));
    builder.add_flags(request.overrides);
    const Scenario scenario = builder.build();
    files_of(scenario).require_unused(request.out);
    doubt_idle_flags(scenario, warn);
    // A replay may hold both kinds, and then the output's format chooses.
    if (const RecordingFormat* const format = writable_recording_format(format_name)) {
        convert_recording(scenario, *format, request, warn);
    } else {
        convert_pattern(scenario, format_name, request, warn.allowing(scenario.allowed));
    }
}

}  // namespace ticktape
