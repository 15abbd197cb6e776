#include "wireworld/formats/pattern.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ticktape/error.hpp>

#include "base/io/archive.hpp"
#include "base/io/output_file.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

constexpr std::array formats = {&png_format,   &gif_format, &macrocell_format,
                                &mcell_format, &rle_format, &text_format};

const PatternFormat* format_by_name(const std::filesystem::path& path) {
    for (const PatternFormat* format : formats) {
        if (format->extension == format_extension(path)) {
            return format;
        }
    }
    return nullptr;
}

const PatternFormat* find_format(InputFile& file) {
    const std::vector<std::string_view> lines = file.peek_lines();
    for (const PatternFormat* format : formats) {
        if (format->recognises(lines)) {
            return format;
        }
    }
    // The name only decides which reader gets to say what is wrong with the file.
    return format_by_name(file.location().source);
}

/// Golly keeps some patterns in a zip, with scripts, notes and pictures.
InputFile unzip_pattern(InputFile& zip) {
    std::vector<ArchiveMember> members = read_archive(zip, [](std::string_view name) {
        const PatternFormat* const format = format_by_name(name);
        return !name.starts_with('.') &&
               (format == &rle_format || format == &macrocell_format || format == &mcell_format);
    });
    if (members.empty()) {
        throw Error(
            zip.whole(),
            "the zip's format is unknown: it holds no .rle, .mc or .mcl file, and no libTAS movie",
            "unpack it, and name one file");
    }
    if (members.size() > 1) {
        throw Error(zip.whole(),
                    fmt::format("the zip holds {} .rle, .mc or .mcl files", members.size()),
                    "unpack it, and name one pattern");
    }
    return std::move(members.front().file);
}

}  // namespace

bool is_pattern(InputFile& file) {
    return is_zip(file) || find_format(file) != nullptr;
}

Grid read_pattern(InputFile file, const PatternOptions& options) {
    if (is_zip(file)) {
        file = unzip_pattern(file);
    }
    const PatternFormat* format = find_format(file);
    if (format == nullptr && !options.alphabet.empty()) {
        format = &text_format;
    }
    const bool describes_text = !options.dialect.empty() || !options.alphabet.empty();
    if (describes_text && format != nullptr && format != &text_format) {
        options.warn(file.whole(),
                     "a dialect or an alphabet does nothing, since this is no text pattern");
    }
    if (format == nullptr) {
        throw Error(file.whole(), "this is not a Wireworld pattern",
                    "give an RLE, macrocell, MCell, text, PNG or GIF file");
    }
    return blame(file.whole(), [&] { return format->read(file, options); });
}

const PatternFormat& pattern_format_for(const std::filesystem::path& path) {
    if (const PatternFormat* format = format_by_name(path);
        format != nullptr && format->write != nullptr) {
        return *format;
    }
    std::vector<std::string_view> extensions;
    extensions.reserve(formats.size());
    for (const PatternFormat* format : formats) {
        if (format->write != nullptr) {
            extensions.push_back(format->extension);
        }
    }
    throw Error("the extension names no pattern format that can be written",
                suggest("", extensions));
}

void write_pattern(const Grid& grid, const PatternFormat& format, const PatternOptions& options,
                   const Location& where, Sink& sink) {
    blame(where, [&] { format.write(grid, options, sink); });
    if (format.keeps_everything) {
        return;
    }
    std::vector<std::string> lost;
    if (const Rect extent = grid.extent(); extent.left != 0 || extent.top != 0) {
        lost.push_back(fmt::format("({}, {}) becomes (0, 0)", extent.left, extent.top));
    }
    if (grid.topology().bounded()) {
        lost.emplace_back("the bounds are dropped");
    }
    if (!lost.empty()) {
        options.warn(where, fmt::format("{}; .rle and .mc keep position and bounds",
                                        fmt::join(lost, " and ")));
    }
}

}  // namespace ticktape
