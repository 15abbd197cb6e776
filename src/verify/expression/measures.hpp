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
    Value value = Absent{};     ///< Absent if no row had a part in the measure.
    Number number{empty_cell};  ///< `value` for an expectation, with its bound of error.
};

/// Such as "apex = 2.35".
std::string describe(const Measure& measure);

class Reduction;

/// The measures of a scenario. Each is arithmetic on calls such as `highest(x)`.
class Measures final : public Compiler {
public:
    /// The arguments must outlive the measures, and `calculation` is for them alone. Throws Error.
    Measures(Calculation& calculation, RowCompiler& rows, const Definitions& definitions);
    ~Measures() override;

    [[nodiscard]] bool needs_every_tick() const;
    void see(const RowBlock& block);

    /// The measures, in the order of their definitions. Throws Error.
    std::vector<Measure> finish();

private:
    struct Compiled {
        Operand operand;
        std::vector<std::size_t> reductions;  ///< The indexes of the reductions that it is made of.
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

}  // namespace ticktape
