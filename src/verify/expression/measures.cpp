#include "verify/expression/measures.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/spell.hpp"
#include "base/text.hpp"
#include "base/value.hpp"

namespace ticktape {
namespace {

constexpr double no_number = std::numeric_limits<double>::quiet_NaN();

Error not_of_a_run(const Phrase& phrase) {
    return {phrase.place(),
            quote(phrase.text()) + " has a value in each tick, and a measure just one",
            fmt::format("put it in one of {}", fmt::join(reduction_names(), ", "))};
}

}  // namespace

std::string describe(const Measure& measure) {
    return fmt::format("{} = {}", printable(measure.name),
                       is_number(measure.value) ? spelled(measure.value) : "none");
}

Value value_of_type(double number, Operand::Type type) {
    if (type == Operand::Type::binary32) {
        return static_cast<float>(number);
    }
    return number;
}

Reduction::Reduction(const Phrase& phrase, RowCompiler& compiler)
    : phrase_(phrase),
      kind_(static_cast<Kind>(std::ranges::find(reduction_names(), phrase.term.text) -
                              reduction_names().begin())) {
    const bool is_of_time = kind_ == Kind::first_time || kind_ == Kind::last_time;
    if (is_of_time) {
        filter_ = compiler.condition(phrase.argument(0));
        value_ = compiler.seconds();
    } else {
        const Operand operand = compiler.scalar(phrase.argument(0));
        value_ = operand.slots.front();
        if (operand.type == Operand::Type::binary32 && kind_ != Kind::mean &&
            kind_ != Kind::total) {
            type_ = operand.type;
        }
    }
    if (phrase.term.arguments.size() > 1) {
        filter_ = compiler.condition(phrase.argument(1));
    }
    compiler.take_parts();
    footprint_ = compiler.take_footprint();
    needs_every_tick_ = kind_ != Kind::last || filter_ || footprint_.needs_every_tick ||
                        !footprint_.entity_columns.empty();
}

void Reduction::see(const RowBlock& block) {
    const double* const values = block[value_];
    const bool takes_all = !filter_ && !block.is_one_tick();
    for (std::size_t row = 0; row < block.rows(); ++row) {
        const double is_chosen = filter_ ? block[*filter_][row] : 1;
        if (takes_all || (is_chosen != 0 && footprint_.covers(block, row))) {
            take(std::isnan(is_chosen) ? no_number : values[row], block.tick(row));
        }
    }
}

/// NaN stays, unless only the last row counts.
inline void Reduction::take(double value, std::uint64_t tick) {
    const bool is_first = count_++ == 0;
    switch (kind_) {
        case Kind::highest:
        case Kind::last_time:
            result_ = is_first || value > result_ || std::isnan(value) ? value : result_;
            break;
        case Kind::lowest:
            result_ = is_first || value < result_ || std::isnan(value) ? value : result_;
            break;
        case Kind::mean:
        case Kind::total: result_ += value; break;
        case Kind::first_time: result_ = is_first ? value : result_; break;
        case Kind::last:
            result_ = value;
            is_ambiguous_ = std::exchange(last_tick_, tick) == tick && !is_first;
            break;
    }
}

std::optional<double> Reduction::result() const {
    if (is_ambiguous_) {
        throw Error(phrase_.place(), fmt::format("tick {} has several entities", last_tick_),
                    "choose one with a second argument, as in last(pos.x, entity == 7)");
    }
    if (count_ == 0 && kind_ != Kind::total) {
        return std::nullopt;
    }
    return kind_ == Kind::mean ? result_ / static_cast<double>(count_) : result_;
}

Measures::Measures(Calculation& calculation, RowCompiler& rows, const Definitions& definitions)
    : Compiler(calculation), results_(calculation), rows_(rows), definitions_(definitions) {
    for (const Definition& definition : definitions.measures) {
        compiled(whole_of(definition.expression), definition);
        used_.clear();
    }
}

const Measures::Compiled& Measures::compiled(const Phrase& phrase, const Definition& definition) {
    if (!compiled_.contains(&definition)) {
        std::vector<std::size_t> outer = std::exchange(used_, {});
        Operand operand = defined(phrase, definition);
        std::ranges::sort(used_);
        used_.erase(std::ranges::unique(used_).begin(), used_.end());
        compiled_[&definition] = {std::move(operand), std::exchange(used_, std::move(outer))};
    }
    return compiled_[&definition];
}

Operand Measures::name(const Phrase& phrase) {
    const Definition* const definition = definitions_.measures.find(phrase.term.text);
    if (definition == nullptr) {
        throw not_of_a_run(phrase);
    }
    const Compiled& other = compiled(phrase, *definition);
    used_.insert(used_.end(), other.reductions.begin(), other.reductions.end());
    return other.operand;
}

std::optional<Operand> Measures::own_call(const Phrase& phrase) {
    const std::string& name = phrase.term.text;
    if (is_about_ticks(name)) {
        throw not_of_a_run(phrase);
    }
    if (std::ranges::count(reduction_names(), name) == 0) {
        return std::nullopt;
    }
    require_arguments(phrase, 1, name.ends_with("_time") ? 1 : 2);
    used_.push_back(reductions_.size());
    const Reduction& reduction = reductions_.emplace_back(phrase, rows_);
    return Operand{{reduction_slots_.emplace_back(results_.add_input(false))}, reduction.type()};
}

Slot Measures::is_word(const Phrase& named, std::string_view /*word*/) {
    throw not_of_a_run(named);
}

bool Measures::needs_every_tick() const {
    return std::ranges::any_of(reductions_, &Reduction::needs_every_tick);
}

void Measures::see(const RowBlock& block) {
    for (Reduction& reduction : reductions_) {
        reduction.see(block);
    }
}

std::vector<Measure> Measures::finish() {
    results_.make_room(1);
    for (std::size_t index = 0; index < reductions_.size(); ++index) {
        *results_[reduction_slots_[index]] = reductions_[index].result().value_or(no_number);
    }
    results_.run({.rows = 1});
    std::vector<Measure> measures;
    for (const Definition& definition : definitions_.measures) {
        const auto& [operand, parts] = compiled_.at(&definition);
        const auto has_result = [this](std::size_t part) {
            return reductions_[part].result().has_value();
        };
        Measure& measure = measures.emplace_back(Measure{definition.name});
        if (std::ranges::all_of(parts, has_result)) {
            measure.value = value_of_type(*results_[operand.slots.front()], operand.type);
        }
    }
    return measures;
}

}  // namespace ticktape
