// Expressions about one tick, whose names are columns and controls.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "verify/expression/compiler.hpp"
#include "verify/expression/row_block.hpp"

namespace ticktape {

/// What some expressions read.
struct Footprint {
    std::vector<Column> entity_columns{};
    std::vector<Slot> entity_cells{};  ///< The slots of those, but for the entity's name.
    std::uint64_t settled = 0;         ///< The latest that any of the columns is.
    bool reads_anything = false;
    bool needs_every_tick = false;  ///< Whether they read the input, or the tick before.

    void add(const Footprint& other);

    /// Whether they are about that row of the block. For entities, it needs one of their cells.
    [[nodiscard]] bool covers(const RowBlock& block, std::size_t row) const;
};

/// A term whose value a failure shows.
struct ShownPart {
    Phrase phrase;
    Operand operand;
};

/// Each is a term's text, and its value in that row.
std::vector<std::pair<std::string, std::string>> values_of_parts(std::span<const ShownPart> parts,
                                                                 const RowBlock& block,
                                                                 std::size_t row);

class RowCompiler final : public Compiler {
public:
    /// All three must outlive it, and the definitions also what it gives.
    RowCompiler(RowBlock& block, ColumnSource& source, const Definitions& definitions)
        : Compiler(block.calculation()),
          block_(block),
          source_(source),
          definitions_(definitions) {}

    // Of all that has been compiled since the last call.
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

    std::optional<Operand> derived(const Phrase& phrase);
    std::vector<Column> columns_named(const Phrase& phrase);
    std::vector<Column> source_columns(const std::string& name);
    void note_reading(const Column& column, Slot slot);

    RowBlock& block_;
    ColumnSource& source_;
    const Definitions& definitions_;
    std::map<const Definition*, Derived> derived_;
    Footprint footprint_;
    std::vector<ShownPart> parts_;
};

/// What the parts of a vector of that size are called.
std::string part_name(std::size_t part, std::size_t size);

}  // namespace ticktape
