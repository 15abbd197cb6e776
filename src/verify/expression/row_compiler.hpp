// Expressions about one tick, whose names are columns and controls.
#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "verify/expression/compiler.hpp"
#include "verify/expression/row_block.hpp"

namespace ticktape {

/// What some expressions read.
struct Footprint {
    std::vector<Column> entity_columns{};
    std::vector<Slot> entity_cells{};  ///< The slots of `entity_columns`, without the entity's id.
    std::vector<Slot> tick_cells{};    ///< The slots of the trace's columns of the whole tick.
    std::uint64_t settled = 0;         ///< The tick from which all of the columns are whole.
    bool reads_anything = false;
    bool needs_every_tick = false;  ///< Whether the expressions read the input or the tick before.

    /// The footprint of reading `column` into `slot`.
    static Footprint of(const Column& column, Slot slot);

    void add(const Footprint& other);

    /// The cells that say whether a row has a value: those of entities, if any are read.
    [[nodiscard]] const std::vector<Slot>& deciding_cells() const {
        return entity_cells.empty() ? tick_cells : entity_cells;
    }

    /// Whether the expressions are about that row. An entity has to have had one of their cells.
    [[nodiscard]] bool covers(const RowBlock& block, std::size_t row) const;

    /// False if the expressions read columns, and none of those has a value.
    [[nodiscard]] bool has_value(const RowBlock& block, std::size_t row) const;

    /// Whether the expressions read columns, and all of those are absent.
    [[nodiscard]] bool is_absent(const RowBlock& block, std::size_t row) const;
};

/// A term whose value a failure shows.
struct ShownPart {
    Phrase phrase;
    Operand operand;
};

/// The text of each part, and its value in `row`.
std::vector<std::pair<std::string, std::string>> values_of_parts(std::span<const ShownPart> parts,
                                                                 const RowBlock& block,
                                                                 std::size_t row);

class RowCompiler final : public Compiler {
public:
    /// The arguments must outlive the compiler, and `definitions` also the parts that it gives.
    RowCompiler(RowBlock& block, ColumnSource& source, const Definitions& definitions)
        : Compiler(block.calculation()),
          block_(block),
          source_(source),
          definitions_(definitions) {}

    [[nodiscard]] RowBlock& block() { return block_; }
    [[nodiscard]] ColumnSource& source() { return source_; }

    /// Compiles the derived column `name`, or that part of one. Nothing if there is none.
    std::optional<Operand> derived(const std::string& name, const Phrase* use = nullptr);

    /// Says that `phrase` has to be true. A misspelt word in one of the equations that it joins can
    /// then only break it, so those words raise no doubt.
    void trust_words_in(const Phrase& phrase);

    // Each `take_` function gives what has been compiled since its last call.
    Footprint take_footprint() { return std::exchange(footprint_, {}); }
    std::vector<ShownPart> take_parts() { return std::exchange(parts_, {}); }

    /// The seconds so far, even if a column has the name `time`.
    Slot seconds() { return block_.number_in(source_.clock()); }

private:
    struct Derived {
        Operand operand;
        Footprint footprint;
    };

    Operand name(const Phrase& phrase) override;
    std::optional<Operand> own_call(const Phrase& phrase) override;
    Slot is_word(const Phrase& named, std::string_view word) override;
    void note(const Phrase& phrase, const Operand& operand) override;

    std::vector<Column> columns_named(const Phrase& phrase);
    std::vector<Column> source_columns(const std::string& name);
    void note_reading(const Column& column, Slot slot);

    RowBlock& block_;
    ColumnSource& source_;
    const Definitions& definitions_;
    std::map<const Definition*, Derived> derived_;
    std::set<const Term*> trusted_;  ///< Names that are compared with such words.
    Footprint footprint_;
    std::vector<ShownPart> parts_;
};

/// The derived column `name`, or the derived vector that it could be a part of, or null.
const Definition* find_derived(const Definitions& definitions, const std::string& name);

/// What the parts of a vector of that size are called.
std::string part_name(std::size_t part, std::size_t size);

}  // namespace ticktape
