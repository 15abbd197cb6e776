// A row of a log and the lines below it, which may be a dump of the tick's state:
//
//     frame: 300, seed: 991
//         unit: 5
//             heading: 12
//         id=9 hp=30
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "table/formats/log_rows.hpp"
#include "table/formats/pair_line.hpp"

namespace ticktape {

/// Where a line is in its file and its block.
struct LinePlace {
    std::uint64_t number = 0;
    std::size_t indentation = 0;
    std::size_t next_indentation = 0;

    [[nodiscard]] bool has_children() const { return next_indentation > indentation; }
};

/// Turns lines into the values, parts and other text of `LogRows`. A line that has children names
/// them: as an entity if it has an id, and otherwise as the start of their columns' names. The
/// lines' text has to last as long as the rows do. The functions throw Error, without a place.
class StateBlock {
public:
    /// All three must outlive the block.
    StateBlock(LogRows& rows, const TableOptions& options, OtherTextLog& log)
        : rows_(rows), options_(options), log_(log) {}

    /// Adds the pairs of the row's own line. Its prefix, the `tag`, is left to the caller.
    void start(PairLine& line, std::string_view tag, const LinePlace& place);

    void add(PairLine& line, const LinePlace& place);
    void finish();

    /// Whether a line has been indented further than the row's own.
    [[nodiscard]] bool has_indented_line() const { return has_indented_line_; }

private:
    using Path = NameTree::Path;

    /// A line that the lines after it may belong to.
    struct Scope {
        std::size_t indentation = 0;
        Path path = NameTree::root;
        LogRows::Stretch stretch{};
        OtherText label{};            ///< It is other text if nothing turns out to be under it.
        bool takes_siblings = false;  ///< Whether the line is nothing but an id.
        bool is_chatter = false;
    };

    [[nodiscard]] bool is_state(const PairLine& line, std::string_view prefix,
                                const LinePlace& place) const;
    [[nodiscard]] const Pair* id_in(std::span<const Pair> pairs) const;
    void add_pairs(PairLine& line, std::string_view prefix, const LinePlace& place);
    void add_heading(std::string_view text, const LinePlace& place);
    std::size_t add_pair(const Pair& pair, Path parent, std::uint64_t line);
    void add_other(std::string_view text, std::uint64_t line);
    void open(const Scope& scope);
    void close();

    LogRows& rows_;
    const TableOptions& options_;
    OtherTextLog& log_;
    std::string_view tag_;
    std::vector<Scope> scopes_;   ///< The first is the row's own line.
    bool expects_state_ = false;  ///< Whether the row has no values, or a line of state below it.
    bool has_indented_line_ = false;
};

}  // namespace ticktape
