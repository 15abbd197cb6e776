// Where a grid comes from: a pattern file in any format, or a seed.
#pragma once

#include <string>
#include <string_view>

#include <ticktape/wireworld/grid.hpp>

#include "base/error.hpp"
#include "base/io/input_file.hpp"

namespace ticktape {

struct PatternOptions {
    std::uint64_t memory_limit = EngineOptions::default_memory;
    std::string dialect{};   ///< A text file's dialect; empty to guess it from the characters.
    std::string alphabet{};  ///< In place of a dialect: the head, the tail and the conductor.
    std::string palette{};   ///< An image's palette; empty to guess it from the colours.
    Warn warn;
};

/// One format of pattern files. All of its functions throw Error.
struct PatternFormat {
    std::string_view extension;

    /// Whether a file that begins with these trimmed lines is in this format.
    bool (*recognises)(std::span<const std::string_view> lines);

    Grid (*read)(InputFile& file, const PatternOptions& options);

    /// Does not finish `sink`. Null for a format that is only read.
    void (*write)(const Grid& grid, const PatternOptions& options, Sink& sink);

    bool keeps_everything = false;  ///< Whether a file holds the position, generation and bounds.

    /// Whether `line` is the header that such a file starts with. Null for a format that has none.
    bool (*is_header)(std::string_view line) = nullptr;
};

extern const PatternFormat gif_format;
extern const PatternFormat macrocell_format;
extern const PatternFormat mcell_format;
extern const PatternFormat png_format;
extern const PatternFormat rle_format;
extern const PatternFormat text_format;

/// Whether `file` starts with a pattern's header, perhaps after comments. Then no other kind of
/// file needs to be considered.
bool has_pattern_header(InputFile& file);

/// Whether the content of `file`, or failing that its name, is a pattern's.
bool is_pattern(InputFile& file);

/// Reads a pattern in any format. Throws Error.
Grid read_pattern(InputFile file, const PatternOptions& options);

/// The format that the extension of `path` names. Throws Error if there is none.
const PatternFormat& pattern_format_for(const std::filesystem::path& path);

/// Writes `grid`, and warns at `where` if the format loses the position or the bounds. Does not
/// finish `sink`. Throws Error.
void write_pattern(const Grid& grid, const PatternFormat& format, const PatternOptions& options,
                   const Location& where, Sink& sink);

/// A busy grid for measuring speed: a rectangle from (0, 0) with 50% empty cells, 40% conductors,
/// 5% heads and 5% tails. The same size gives the same cells everywhere. Throws Error if it does
/// not fit in `memory_limit` bytes.
Grid random_grid(std::int64_t width, std::int64_t height,
                 std::uint64_t memory_limit = EngineOptions::default_memory);

// The rest is for the formats themselves.

/// The topology in one of Golly's rule strings, such as `WireWorld` or `WireWorld:T100,80`. Throws
/// Error if the rule is another automaton's, or its topology is no plane or torus.
Topology read_rule(std::string_view rule);

std::string rule_string(const Topology& topology);

/// Checks a grid that has just been read. Throws Error if it has cells outside its bounds, or if
/// the file named no rule and nothing in it shows that it is Wireworld.
void check_pattern(const Grid& grid, bool names_rule);

}  // namespace ticktape
