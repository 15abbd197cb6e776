// A trial of an outside program. Its trace is read as any engine's would be, held to the length of
// the run, and passed on in ticktape's own form, with the scenario's rows and columns.

#include <cmath>
#include <map>

#include <fmt/format.h>

#include "base/io/output_file.hpp"
#include "base/parse.hpp"
#include "base/process/child_process.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"
#include "run/criteria/checked_run.hpp"
#include "run/scenario/choices.hpp"
#include "run/scenario/scenario_input.hpp"
#include "sim/model/model_columns.hpp"
#include "table/file_table.hpp"

namespace ticktape {
namespace {

std::string parameter_variable(std::string_view name, std::string_view value) {
    std::string variable = "TICKTAPE_PARAM_";
    for (const char c : to_lower(name)) {
        variable += c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : is_digit(c) ? c : '_';
    }
    return fmt::format("{}={}", variable, value);
}

std::vector<std::string> variables_of(const Scenario& scenario, const ModelType* model,
                                      const RecordingOutline& outline) {
    std::vector<std::string> variables = {"TICKTAPE_RATE=" + spelled(*outline.rate),
                                          "TICKTAPE_TICKS=" + spelled(outline.ticks)};
    for (const auto& [name, mention] :
         {std::pair{"MODEL", &scenario.model}, {"PRESET", &scenario.preset}}) {
        if (*mention) {
            variables.push_back(fmt::format("TICKTAPE_{}={}", name, (*mention)->text));
        }
    }
    for (const auto& [name, file] :
         {std::pair{"SCENE", &scenario.scene}, {"GRID", &scenario.grid}}) {
        if (*file) {
            file->open();  // A file that is missing is not the program's fault.
            variables.push_back(fmt::format("TICKTAPE_{}={}", name,
                                            std::filesystem::absolute(file->path).string()));
        }
    }
    // A port of a known model need not know its presets.
    std::map<std::string, std::string_view> assigned;
    for (const SourcedText& assignment : scenario.assignments) {
        const auto [name, value] =
            blame(assignment.where, [&] { return read_pair(assignment.text, '=', "KEY=VALUE"); });
        assigned[to_lower(name)] = value;
    }
    for (const Setting& setting :
         model != nullptr ? choose_settings(scenario, *model) : Settings()) {
        variables.push_back(parameter_variable(setting.name, spelled(setting.value)));
        assigned.erase(to_lower(setting.name));
    }
    for (const auto& [name, value] : assigned) {
        variables.push_back(parameter_variable(name, value));
    }
    return variables;
}

/// A cell as an expectation sees it.
Value value_in(const Reading& cell) {
    if (cell.kind == CellKind::integer && parse_integer(cell.text)) {
        return *parse_integer(cell.text);
    }
    if (equal_ignoring_case(cell.text, "true") || equal_ignoring_case(cell.text, "false")) {
        return std::int64_t{cell.text.size() == 4 ? 1 : 0};
    }
    if (cell.finite() && is_faithful<float>(cell)) {
        return nearest_binary32(cell);
    }
    return cell.kind == CellKind::text ? NAN : cell.value;
}

/// The first row decides whether a column has words, and whether its cells may be empty.
Column column_in(KeyedRows& rows, std::size_t index) {
    const Reading first = rows.reading(index);
    Column column{rows.header()[index], "", [&rows, index, optional = first.text.empty()] {
                      const Reading cell = rows.reading(index);
                      return optional && cell.text.empty() ? Absent{} : value_in(cell);
                  }};
    const bool is_word = first.kind == CellKind::text && std::isnan(to_double(value_in(first))) &&
                         !first.text.empty();
    if (is_word || is_digest_column(column.name)) {
        column.read_text = [&rows, index] { return std::string(rows.reading(index).text); };
    }
    return column;
}

class OutsideTrial final : public Trial, private Source {
public:
    OutsideTrial(const Scenario& scenario, std::span<const ModelType> models, const Warn& warn)
        : shape_(scenario.trace), next_row_tick_(scenario.trace.from) {
        const RecordingOutline outline = write_input(scenario, warn);
        last_tick_ = outline.ticks;
        child_ = start_child({*scenario.exec, input_.path(),
                              variables_of(scenario, find_chosen_model(scenario, models), outline),
                              scenario.timeout});
        as_program(
            [&] { rows_.emplace(InputFile({"its output"}, borrow(*child_)), KeyNames{{"tick"}}); });
        require_row();
        choose_columns(warn);
        verifier_.emplace(scenario.expectations,
                          [this](std::string_view list) { return select_columns(columns_, list); });
    }

    std::unique_ptr<Source> trace() override { return borrow(*this); }

    std::vector<Violation> finish(Extent extent) override {
        while (!is_enough(extent, *verifier_) && take_row()) {
            text_.clear();
        }
        return verifier_->violations();
    }

private:
    RecordingOutline write_input(const Scenario& scenario, const Warn& warn) {
        if (scenario.until || scenario.resume || !scenario.harness.empty() ||
            (scenario.grid && scenario.grid.path.empty())) {
            throw Error(
                scenario.file,
                "probes, ports, read-outs, 'until', 'pattern' and snapshots need a model's state",
                "leave out those or --exec");
        }
        if (!scenario.has_input() && !scenario.ticks) {
            throw Error(scenario.file, "there is no recording to give the length of the run",
                        "pass --ticks N");
        }
        const std::unique_ptr<Sink> sink = open_log(input_.path(), 0);
        return write_recording(scenario, {start_input_csv, false}, *sink, {input_.path().string()},
                               warn);
    }

    /// What goes wrong in reading the program's output is the program's fault.
    template <class Action>
    void as_program(Action action) {
        try {
            action();
        } catch (const Error& error) {
            throw child_->failure("bad output",
                                  fmt::format("printed no sound trace: {}", error.what()));
        }
    }

    void choose_columns(const Warn& warn) {
        const std::vector<std::string>& header = rows_->header();
        for (std::size_t i = 0; i < header.size(); ++i) {
            if (i != rows_->key_columns().front()) {
                columns_.push_back(column_in(*rows_, i));
            }
        }
        for (const std::string_view pattern :
             split(shape_.columns ? std::string_view(shape_.columns->text) : "*", ',')) {
            if (!rows_->select(pattern, chosen_)) {
                const std::string cause = "the program prints no column " + quote(pattern);
                if (shape_.strict) {
                    throw Error(
                        shape_.columns->where, cause,
                        suggest(pattern, names_of(columns_), "name only those that it prints"));
                }
                warn(shape_.columns->where, cause);
            }
        }
        if (chosen_.empty() && !(shape_.columns && shape_.columns->text == "tick")) {
            throw child_->failure("no columns",
                                  "printed the tick and none of the columns that are wanted");
        }
        text_ = "tick";
        for (const std::size_t column : chosen_) {
            text_.append(",").append(csv_cell(header[column]));
        }
        text_ += '\n';
    }

    void require_row() {
        if (rows_->done()) {
            throw child_->failure(
                "short trace", tick_
                                   ? fmt::format("printed a short trace: it ends at tick {} of {}",
                                                 *tick_, last_tick_)
                                   : "printed a header and no rows");
        }
    }

    /// False once the run is over.
    bool take_row() {
        if (tick_ == last_tick_) {
            return false;
        }
        require_row();
        const std::int64_t printed = rows_->key().tick.value_or(-1);
        const auto tick = static_cast<std::uint64_t>(printed);
        // It may leave out any row that nothing needs, and row 0 unless an expectation does.
        next_row_tick_ += !tick_ && next_row_tick_ == 0 && tick > 0 ? shape_.every : 0;
        const std::uint64_t needed =
            !tick_ && verifier_->covers_start()
                ? 0
                : std::min({next_row_tick_, verifier_->next_tick(tick_.value_or(0)), last_tick_});
        if (printed < 0 || tick > needed) {
            throw child_->failure("wrong tick", fmt::format("printed tick {} where tick {} was due",
                                                            rows_->key().text(), needed));
        }
        tick_ = tick;
        verifier_->see(tick);
        if (tick == next_row_tick_ || tick == last_tick_) {
            next_row_tick_ += shape_.every;
            text_ += spelled(tick);
            for (const std::size_t column : chosen_) {
                text_.append(",").append(csv_cell(rows_->reading(column).text));
            }
            text_ += '\n';
        }
        if (tick == last_tick_) {
            verifier_->finish(tick);
        }
        as_program([this] { rows_->advance(); });
        if (tick == last_tick_ && !rows_->done()) {
            throw child_->failure("long trace",
                                  fmt::format("printed rows after the last tick, {}", tick));
        }
        return true;
    }

    std::size_t read(std::span<char> buffer) override {
        while (text_.size() < buffer.size() && take_row()) {
        }
        const std::size_t count = text_.copy(buffer.data(), buffer.size());
        text_.erase(0, count);
        return count;
    }

    TraceShape shape_;
    ScratchFile input_{".csv"};
    std::unique_ptr<ChildProcess> child_;
    std::optional<KeyedRows> rows_;
    std::vector<Column> columns_;
    std::vector<std::size_t> chosen_;
    std::optional<Verifier> verifier_;
    std::string text_;  ///< Of the trace, and not yet read.
    std::optional<std::uint64_t> tick_;
    std::uint64_t next_row_tick_;
    std::uint64_t last_tick_ = 0;
};

}  // namespace

std::unique_ptr<Trial> start_outside_trial(const Scenario& scenario,
                                           std::span<const ModelType> models, const Warn& warn) {
    return std::make_unique<OutsideTrial>(scenario, models, warn);
}

}  // namespace ticktape
