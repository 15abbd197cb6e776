#include "run/loop/printed_subject.hpp"

#include <algorithm>
#include <iterator>
#include <memory>
#include <utility>

#include "base/text.hpp"
#include "run/loop/derived_subject.hpp"
#include "run/scenario/scenario_input.hpp"
#include "verify/expect/verifier.hpp"

namespace ticktape {
namespace {

/// Throws Error where the trace does not have all that the run had.
class StoredSubject final : public PrintedSubject {
public:
    StoredSubject(const StoredTrace& trace, const Scenario& scenario)
        : trace_(trace), scenario_(scenario) {
        TableOptions table = trace.table;
        table.keeps_vectors = true;
        rows_.emplace(InputFile(trace.path), table);
        shows_start_ = rows_->next_tick() && rows_->tick().moment().tick == 0;
        make_columns();
    }

    [[nodiscard]] std::vector<Column> select(std::string_view pattern) const override {
        const std::string list = scenario_.plan.columns.list.value_or(SourcedText{}).text;
        const auto is_a_part = [&](std::string_view listed) {
            // NOLINTNEXTLINE(readability-suspicious-call-argument): each is tried as the pattern.
            return selects(pattern, listed) && !selects(listed, pattern);
        };
        if (std::ranges::any_of(split(list, ','), is_a_part) ||
            std::ranges::any_of(trace_.lacking, is_a_part)) {
            throw Error("the trace may have only a part of " + quote(pattern), "");
        }
        return PrintedSubject::select(pattern);
    }

    [[nodiscard]] Column button_input(std::string_view name) override {
        require_input();
        return Subject::button_input(name);
    }

    [[nodiscard]] std::optional<Column> analogue_input(std::string_view name) override {
        std::optional<Column> column = Subject::analogue_input(name);
        if (column) {
            require_input();
        }
        return column;
    }

    std::vector<Column> trace_columns(const ColumnChoice& /*choice*/) override { return {}; }

    bool advance(std::uint64_t /*target*/) override {
        const bool first_row_is_unused = tick_ == 0 && !shows_start_;
        if (!first_row_is_unused && !rows_->next_tick()) {
            return false;
        }
        if (std::cmp_not_equal(rows_->tick().moment().tick.value_or(-1), ++tick_)) {
            throw Error("the trace skips ticks", "");
        }
        return true;
    }

    void finish() override {}

private:
    [[nodiscard]] InputFeed open_feed() const override {
        return {open_input(scenario_, scenario_.plan, ignore_warning), std::nullopt,
                RunClock(rate_of_run(scenario_), is_uneven(scenario_))};
    }

    void require_input() const {
        if (!trace_.has_same_input) {
            throw Error("the input may have changed since the trace was written", "");
        }
    }

    const StoredTrace& trace_;
    const Scenario& scenario_;
};

/// Of a scenario that has only the measures that are wanted. Nothing if the trace will not do.
std::vector<Measure> measure_all(const StoredTrace& trace, ScenarioDraft scenario) {
    try {
        auto stored = std::make_unique<StoredSubject>(trace, scenario);
        for (const Definition& column : std::exchange(scenario.definitions.columns, {})) {
            if (!stored->has_own(column.name)) {
                scenario.definitions.columns.obtain(column.name, column.where) = column;
            }
        }
        const std::unique_ptr<Subject> subject = with_derived_columns(std::move(stored), scenario);
        Verifier verifier({}, scenario.definitions, *subject, {.measures = true});
        for (bool has_row = subject->shows_start() || subject->advance(1); has_row;
             has_row = subject->advance(subject->tick() + 1)) {
            verifier.see(subject->tick());
        }
        verifier.finish(subject->tick());
        return verifier.measures();
    } catch (const Error&) {
        return {};
    }
}

}  // namespace

std::vector<Column> PrintedSubject::select(std::string_view pattern) const {
    ColumnPicker picker(columns_, key_columns());
    if (!picker.pick(pattern)) {
        throw no_such_column(pattern, rows_->columns(), "name one that the program prints");
    }
    return picker.columns();
}

std::string_view PrintedSubject::show_row(std::size_t row) {
    rows_->show_row(row_ = row);
    return rows_->entity();
}

InputFeed& PrintedSubject::feed() {
    if (!feed_) {
        feed_.emplace(open_feed());
    }
    while (fed_ticks_ < tick_) {
        if (feed_->ticks_left() == 0) {
            feed_->fetch();
        }
        const std::uint64_t ticks = std::min(feed_->ticks_left(), tick_ - fed_ticks_);
        feed_->use(ticks);
        fed_ticks_ += ticks;
    }
    return *feed_;
}

void PrintedSubject::make_columns() {
    const std::span<const Column> printed = rows_->columns().all();
    std::vector<Column> columns(printed.begin(), printed.end());
    add_time_column(columns, clock().read);
    columns_ = ColumnSet(std::move(columns));
}

std::vector<std::size_t> PrintedSubject::key_columns() const {
    std::vector<std::size_t> keys = {rows_->key_column()};
    for (std::size_t column = 0; column < rows_->columns().size(); ++column) {
        if (rows_->columns()[column].names_entity) {
            keys.push_back(column);
        }
    }
    return keys;
}

std::vector<Measure> measure_trace(const StoredTrace& trace, const Scenario& scenario) {
    const auto& wanted = scenario.definitions.measures;
    if (wanted.empty() || scenario.plan.rows.from > 0) {
        return {};
    }
    std::vector<Measure> measures = measure_all(trace, scenario);
    if (!measures.empty() || wanted.size() == 1) {
        return measures;
    }
    // One measure that cannot be had must not cost the others.
    for (const Definition& measure : wanted) {
        ScenarioDraft alone = scenario;
        alone.definitions.measures = {};
        alone.definitions.measures.obtain(measure.name, measure.where) = measure;
        std::ranges::move(measure_all(trace, std::move(alone)), std::back_inserter(measures));
    }
    return measures;
}

}  // namespace ticktape
