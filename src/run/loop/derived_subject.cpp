#include "run/loop/derived_subject.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.hpp"
#include "verify/expression/row_compiler.hpp"

namespace ticktape {
namespace {

class DerivedSubject final : public Subject {
public:
    DerivedSubject(std::unique_ptr<Subject> inner, const Scenario& scenario)
        : inner_(std::move(inner)), scenario_(scenario), block_(*inner_, 1) {
        RowCompiler compiler(block_, *inner_, scenario.definitions);
        for (const Definition& definition : scenario.definitions.columns) {
            if (inner_->has_own(definition.name)) {
                throw Error(definition.where,
                            "there is a column " + quote(definition.name) + " already",
                            "give the derived one another name");
            }
            const Operand operand = compiler.compile(whole_of(definition.expression));
            add_columns(definition, operand, compiler.take_footprint());
        }
    }

    [[nodiscard]] std::vector<Column> select(std::string_view pattern) const override {
        const std::vector<Column> derived = derived_for(pattern);
        std::vector<Column> all;
        if (derived.empty() || inner_->has_own(pattern)) {
            all = inner_->select(pattern);
        }
        for (Column column : derived) {
            column.read = find_named(derived_, column.name)->read_for_rule;
            all.push_back(std::move(column));
        }
        return all;
    }

    void will_read(const Column& column) override {
        const Derived* const derived = find_named(derived_, column.name);
        if (derived == nullptr) {
            inner_->will_read(column);
            return;
        }
        is_read_ = true;
        needs_every_tick_ = needs_every_tick_ || derived->footprint.needs_every_tick;
        if (needs_every_tick_ && scenario_.resume.snapshot) {
            throw Error(scenario_.resume.snapshot.where,
                        fmt::format("the column {} reads earlier ticks or the input, which no "
                                    "snapshot has",
                                    quote(column.name)),
                        "leave it out of --columns");
        }
    }

    std::vector<Column> trace_columns(const ColumnChoice& choice) override;

    bool advance(std::uint64_t target) override {
        if (!needs_every_tick_) {
            return inner_->advance(target);
        }
        if (inner_->tick() > 0 || inner_->shows_start()) {
            compute();
        }
        return inner_->advance(inner_->tick() + 1);
    }

    std::string_view show_row(std::size_t row) override {
        if (is_read_) {
            compute();
        }
        row_ = row;
        return inner_->show_row(row);
    }

    std::vector<Column> new_columns() override { return inner_->new_columns(); }
    [[nodiscard]] bool has_entities() const override { return inner_->has_entities(); }
    [[nodiscard]] bool omits_cells() const override { return inner_->omits_cells(); }
    [[nodiscard]] std::string_view phase() const override { return inner_->phase(); }
    std::size_t count_rows() override { return inner_->count_rows(); }
    [[nodiscard]] InputFeed& feed() override { return inner_->feed(); }
    [[nodiscard]] std::uint64_t tick() const override { return inner_->tick(); }
    [[nodiscard]] const Grid* grid() const override { return inner_->grid(); }
    std::optional<Checkpoint> checkpoint() override { return inner_->checkpoint(); }
    void finish() override { inner_->finish(); }
    [[nodiscard]] bool shows_start() const override { return inner_->shows_start(); }
    void require_start() override { inner_->require_start(); }
    [[nodiscard]] std::string end_of_stderr() const override { return inner_->end_of_stderr(); }
    [[nodiscard]] std::optional<GoalOutcome> outcome() const override { return inner_->outcome(); }

private:
    struct Derived {
        std::string name;
        Slot slot = 0;
        Location where;
        Footprint footprint;
        std::function<Value()> read_for_rule;
    };

    /// A cell cannot say that an integer was rounded for it. A trace may show such a cell, but no
    /// verdict may rest on one.
    enum class Rounding : std::uint8_t { allowed, refused };

    void add_columns(const Definition& definition, const Operand& operand,
                     const Footprint& footprint) {
        const std::string& name = definition.name;
        const std::size_t size = operand.slots.size();
        for (std::size_t part = 0; part < size; ++part) {
            const auto reader = [this, index = derived_.size()](Rounding rounding) {
                return [this, index, rounding] { return read(derived_[index], rounding); };
            };
            derived_.push_back({size == 1 ? name : name + '.' + part_name(part, size),
                                operand.slots[part], definition.where, footprint,
                                reader(Rounding::refused)});
            const bool is_flag = operand.type == Operand::Type::truth;
            columns_.push_back({.name = derived_.back().name,
                                .meaning = "derived",
                                .read = reader(Rounding::allowed),
                                .hidden = false,
                                .kind = is_flag ? ColumnKind::flag : ColumnKind::number,
                                .is_per_entity = !footprint.entity_columns.empty(),
                                .settled = footprint.settled});
        }
    }

    [[nodiscard]] std::vector<Column> derived_for(std::string_view pattern) const {
        std::vector<Column> found;
        std::ranges::copy_if(columns_, std::back_inserter(found),
                             [&](const Column& column) { return selects(pattern, column.name); });
        return found;
    }

    std::vector<Column> own_trace_columns(ColumnChoice choice, std::span<const Column> derived);

    void compute() {
        if (std::exchange(computed_tick_, tick()) != tick()) {
            block_.clear();
            block_.add_tick(tick());
            block_.compute();
        }
    }

    /// Whether a column that reads `footprint` has a cell in that row of the block.
    [[nodiscard]] bool has_cell(const Footprint& footprint, std::size_t row) const {
        if (footprint.entity_columns.empty()) {
            return row == block_.row_of_whole_tick();
        }
        const bool reads_only_id = footprint.entity_cells.empty();
        return reads_only_id ? footprint.covers(block_, row) : footprint.has_value(block_, row);
    }

    Value read(const Derived& column, Rounding rounding) {
        compute();
        const std::size_t row = block_.is_one_tick() ? row_ : 0;
        if (!has_cell(column.footprint, row)) {
            return Absent{};
        }
        const Number number = block_.at(column.slot, row);
        if (number.is_unknown() || (number.error != 0 && rounding == Rounding::refused)) {
            throw unknown_result(column.where,
                                 fmt::format("in tick {}, {}", tick(), quote(column.name)));
        }
        return cell_of(number);
    }

    std::unique_ptr<Subject> inner_;
    const Scenario& scenario_;
    RowBlock block_;
    std::vector<Derived> derived_;
    std::vector<Column> columns_;  ///< One for each of `derived_`.
    bool is_read_ = false;
    bool needs_every_tick_ = false;
    std::optional<std::uint64_t> computed_tick_;
    std::size_t row_ = 0;
};

std::vector<Column> DerivedSubject::trace_columns(const ColumnChoice& choice) {
    const std::string list = choice.list ? choice.list->text : "*";
    const std::vector<std::string_view> patterns = split(list, ',');
    const auto place_of = [&](const Column& column) {
        const auto is_its = [&](std::string_view pattern) { return selects(pattern, column.name); };
        const std::string& given_phase = scenario_.plan.table.phase;
        const bool names_row =
            column.names_entity ||
            equal_ignoring_case(column.name, given_phase.empty() ? phase_name : given_phase);
        return names_row ? -1 : std::ranges::find_if(patterns, is_its) - patterns.begin();
    };
    const auto is_unwanted = [&](const Column& column) {
        return place_of(column) == std::ssize(patterns);
    };

    std::vector<Column> derived = columns_;
    std::erase_if(derived, is_unwanted);
    std::vector<Column> all = own_trace_columns(choice, derived);
    std::erase_if(all, is_unwanted);
    for (const Column& column : derived) {
        will_read(column);
        all.push_back(column);
    }
    std::ranges::stable_sort(all, {}, place_of);
    return all;
}

/// The inner subject's columns for `choice`. They include the entity's id if a derived column needs
/// that, and may include more.
std::vector<Column> DerivedSubject::own_trace_columns(ColumnChoice choice,
                                                      std::span<const Column> derived) {
    if (!choice.list) {
        return inner_->trace_columns(choice);
    }
    std::vector<std::string_view> own = split(choice.list->text, ',');
    std::erase_if(own, [&](std::string_view pattern) {
        return !derived_for(pattern).empty() && !inner_->has_own(pattern);
    });
    for (const Column& column : derived) {
        std::ranges::copy(names_of(find_named(derived_, column.name)->footprint.entity_columns),
                          std::back_inserter(own));
    }
    choice.list->text =
        own.empty() ? std::string(tick_name) : fmt::format("{}", fmt::join(own, ","));
    return inner_->trace_columns(choice);
}

}  // namespace

std::unique_ptr<Subject> with_derived_columns(std::unique_ptr<Subject> subject,
                                              const Scenario& scenario) {
    if (scenario.definitions.columns.empty()) {
        return subject;
    }
    return std::make_unique<DerivedSubject>(std::move(subject), scenario);
}

}  // namespace ticktape
