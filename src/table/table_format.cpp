#include "table/table_format.hpp"

#include <array>

#include "base/io/output_file.hpp"

namespace ticktape {
namespace {

/// CSV comes last, since it takes any file.
constexpr std::array table_formats = {&vcd_format, &csv_format};

}  // namespace

const TableFormat& table_format_of(InputFile& file) {
    for (const TableFormat* format : table_formats) {
        if (format->recognises != nullptr && format->recognises(file)) {
            return *format;
        }
    }
    return csv_format;
}

const TableFormat& table_format_for(const std::filesystem::path& path) {
    for (const TableFormat* format : table_formats) {
        if (format->start_writer != nullptr && format->extension == format_extension(path)) {
            return *format;
        }
    }
    return csv_format;
}

}  // namespace ticktape
