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

constexpr Number no_number{std::numeric_limits<double>::quiet_NaN()};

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

/// One call such as `highest(x)`, with what it has seen so far.
class Reduction {
public:
    /// Throws Error.
    Reduction(const Phrase& phrase, RowCompiler& compiler);

    /// Whether any tick but the last has a part in the result.
    [[nodiscard]] bool needs_every_tick() const { return needs_every_tick_; }

    void see(const RowBlock& block);

    /// Nothing if no row had a part in it. Throws Error.
    [[nodiscard]] std::optional<Number> result() const;

private:
    /// In the order of `reduction_names`.
    enum class Kind : std::uint8_t { highest, lowest, mean, total, last, first_time, last_time };

    void keep_extreme(Operation pick, const Number& value, bool is_first);
    void take(const Number& value, std::uint64_t tick);

    Phrase phrase_;
    Kind kind_;
    Slot value_ = 0;
    std::optional<Slot> filter_;
    Footprint footprint_;
    bool needs_every_tick_ = true;

    Number result_;
    std::uint64_t count_ = 0;
    std::uint64_t last_tick_ = 0;
    bool has_begun_ = false;     ///< Whether one of its columns has had a value.
    bool is_ambiguous_ = false;  ///< Whether `last_tick_` had several rows.
};

Reduction::Reduction(const Phrase& phrase, RowCompiler& compiler)
    : phrase_(phrase),
      kind_(static_cast<Kind>(std::ranges::find(reduction_names(), phrase.term.text) -
                              reduction_names().begin())) {
    const bool is_of_time = kind_ == Kind::first_time || kind_ == Kind::last_time;
    if (is_of_time) {
        filter_ = compiler.condition(phrase.argument(0));
        value_ = compiler.seconds();
    } else {
        value_ = compiler.scalar(phrase.argument(0)).slots.front();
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
    for (std::size_t row = 0; row < block.rows(); ++row) {
        if (block.is_one_tick() && !footprint_.covers(block, row)) {
            continue;
        }
        has_begun_ = has_begun_ || footprint_.has_value(block, row);
        const double is_chosen = filter_ ? block[*filter_][row] : 1;
        if (has_begun_ && is_chosen != 0) {
            // A filter that is neither true nor false takes the value's place.
            take(block.at(is_chosen == 1 ? value_ : *filter_, row), block.tick(row));
        }
    }
}

inline void Reduction::keep_extreme(Operation pick, const Number& value, bool is_first) {
    const bool is_within = pick == Operation::least ? value.nearest >= result_.nearest
                                                    : value.nearest <= result_.nearest;
    if (is_first || !is_within || value.is_wide() || result_.is_wide()) {
        result_ = is_first ? value : calculate(pick, result_, value);
        result_.form = value.form;
    }
}

/// NaN stays, unless only the last row counts.
inline void Reduction::take(const Number& value, std::uint64_t tick) {
    const bool is_first = count_++ == 0;
    switch (kind_) {
        case Kind::highest:
        case Kind::last_time: keep_extreme(Operation::greatest, value, is_first); break;
        case Kind::lowest: keep_extreme(Operation::least, value, is_first); break;
        case Kind::mean:
        case Kind::total: result_ = calculate(Operation::add, result_, value); break;
        case Kind::first_time: result_ = is_first ? value : result_; break;
        case Kind::last:
            result_ = value;
            is_ambiguous_ = std::exchange(last_tick_, tick) == tick && !is_first;
            break;
    }
}

std::optional<Number> Reduction::result() const {
    if (is_ambiguous_) {
        throw Error(phrase_.place(), fmt::format("tick {} has several entities", last_tick_),
                    "choose one with a second argument, as in last(pos.x, entity == 7)");
    }
    const bool is_empty_sum = kind_ == Kind::total && (has_begun_ || footprint_.tick_cells.empty());
    if (count_ == 0 && !is_empty_sum) {
        return std::nullopt;
    }
    return kind_ == Kind::mean ? calculate(Operation::divide, result_, number_of(count_)) : result_;
}

Measures::Measures(Calculation& calculation, RowCompiler& rows, const Definitions& definitions)
    : Compiler(calculation), results_(calculation), rows_(rows), definitions_(definitions) {
    for (const Definition& definition : definitions.measures) {
        compiled(whole_of(definition.expression), definition);
        used_.clear();
    }
}

Measures::~Measures() = default;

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
    reductions_.emplace_back(phrase, rows_);
    return Operand{{reduction_slots_.emplace_back(results_.add_input(false))}};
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
        results_.set(reduction_slots_[index], 0, reductions_[index].result().value_or(no_number));
    }
    results_.run({.rows = 1});
    std::vector<Measure> measures;
    for (const Definition& definition : definitions_.measures) {
        const auto& [operand, parts] = compiled_.at(&definition);
        const auto has_result = [this](std::size_t part) {
            return reductions_[part].result().has_value();
        };
        Measure& measure = measures.emplace_back(Measure{definition.name});
        if (!std::ranges::all_of(parts, has_result)) {
            continue;
        }
        const Number number = results_.at(operand.slots.front(), 0);
        if (number.is_unknown()) {
            throw unknown_result(definition.where, "the measure " + quote(definition.name));
        }
        measure.value = cell_of(number);
        measure.number = lacks_value(number.nearest) ? no_number : number;
    }
    return measures;
}

}  // namespace ticktape
