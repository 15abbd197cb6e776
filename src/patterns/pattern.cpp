#include "patterns/pattern.hpp"

#include "base/text.hpp"
#include "io/output_file.hpp"

namespace ticktape {
namespace {

constexpr std::array formats = {&macrocell_format, &mcell_format, &rle_format, &text_format};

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

}  // namespace

bool is_pattern(InputFile& file) {
    return find_format(file) != nullptr;
}

Grid read_pattern(InputFile file, const PatternOptions& options) {
    const PatternFormat* const format = find_format(file);
    if (format == nullptr) {
        throw Error(file.whole(), "this is not a Wireworld pattern",
                    "give an RLE, macrocell, MCell or text file");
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
    throw Error({path.string()}, "the extension names no pattern format that can be written",
                suggest("", extensions));
}

}  // namespace ticktape
