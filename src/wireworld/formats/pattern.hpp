// Wireworld pattern files, whatever the format.
#pragma once

#include <string>

#include <ticktape/wireworld/grid.hpp>

#include "base/io/input_file.hpp"

namespace ticktape {

struct PatternOptions {
    std::uint64_t memory_limit = EngineOptions::default_memory;
    std::string dialect{};   ///< Of a text file; empty means that its characters must tell.
    std::string alphabet{};  ///< In place of that: its head, tail and conductor.
    std::string palette{};   ///< Of an image; empty means that its colours must tell.
    Warn warn;
};

/// All of the functions throw Error.
struct PatternFormat {
    std::string_view extension;

    /// Whether a file that begins with these trimmed lines is in this format.
    bool (*recognises)(std::span<const std::string_view> lines);

    Grid (*read)(InputFile& file, const PatternOptions& options);

    /// Does not finish `sink`. Null for a format that is only read.
    void (*write)(const Grid& grid, const PatternOptions& options, Sink& sink);

    bool keeps_everything = false;  ///< Whether it holds position, generation and bounds.
};

extern const PatternFormat gif_format;
extern const PatternFormat macrocell_format;
extern const PatternFormat mcell_format;
extern const PatternFormat png_format;
extern const PatternFormat rle_format;
extern const PatternFormat text_format;

/// Whether the content of `file`, or failing that its name, is a pattern's.
bool is_pattern(InputFile& file);

/// Throws Error.
Grid read_pattern(InputFile file, const PatternOptions& options);

/// The format that the extension of `path` names. Throws Error if there is none.
const PatternFormat& pattern_format_for(const std::filesystem::path& path);

/// Warns at `where` if the format loses the position or the bounds. Does not finish `sink`. Throws
/// Error.
void write_pattern(const Grid& grid, const PatternFormat& format, const PatternOptions& options,
                   const Location& where, Sink& sink);

}  // namespace ticktape
