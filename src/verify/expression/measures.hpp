// Numbers that stand for a whole run.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <ticktape/value.hpp>

#include "verify/expression/row_compiler.hpp"

namespace ticktape {

struct Measure {
    std::string name;
    Value value = Absent{};  ///< Absent if no row had a part in it.
};

/// Such as "apex = 2.35".
std::string describe(const Measure& measure);

/// One call such as `highest(x)`, with what it has seen so far.
class Reduction {
public:
    /// Throws Error.
    Reduction(const Phrase& phrase, RowCompiler& compiler);

    /// Whether any tick but the last has a part in it.
    [[nodiscard]] bool needs_every_tick() const { return needs_every_tick_; }

    [[nodiscard]] Operand::Type type() const { return type_; }

    void see(const RowBlock& block);

    /// Throws Error.
    [[nodiscard]] std::optional<double> result() const;

private:
    /// In the order of `reduction_names`.
    enum class Kind : std::uint8_t { highest, lowest, mean, total, last, first_time, last_time };

    void take(double value, std::uint64_t tick);

    Phrase phrase_;
    Kind kind_;
    Slot value_ = 0;
    std::optional<Slot> filter_;
    Operand::Type type_ = Operand::Type::number;
    Footprint footprint_;
    bool needs_every_tick_ = true;

    double result_ = 0;
    std::uint64_t count_ = 0;
    std::uint64_t last_tick_ = 0;
    bool is_ambiguous_ = false;  ///< Whether that tick had several rows.
};

class Measures final : public Compiler {
public:
    /// All three must outlive it. `calculation` is for this alone. Throws Error.
    Measures(Calculation& calculation, RowCompiler& rows, const Definitions& definitions);

    [[nodiscard]] bool needs_every_tick() const;
    void see(const RowBlock& block);

    /// In the order of their definitions. Throws Error.
    std::vector<Measure> finish();

private:
    struct Compiled {
        Operand operand;
        std::vector<std::size_t> reductions;  ///< Those that it is made of.
    };

    Operand name(const Phrase& phrase) override;
    std::optional<Operand> own_call(const Phrase& phrase) override;
    Slot is_word(const Phrase& named, std::string_view word) override;
    const Compiled& compiled(const Phrase& phrase, const Definition& definition);

    Calculation& results_;
    RowCompiler& rows_;
    const Definitions& definitions_;
    std::vector<Reduction> reductions_;
    std::vector<Slot> reduction_slots_;
    std::map<const Definition*, Compiled> compiled_;
    std::vector<std::size_t> used_;  ///< The reductions of the measure that is being compiled.
};

/// A slot's number as a cell.
Value value_of_type(double number, Operand::Type type);

}  // namespace ticktape
