// Rows such as `[body] frame=3 pos=(1.5, 2) state=on ground`, among other lines of a log.
// A line is a row if it has the key.

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "base/text.hpp"
#include "table/formats/growing_header.hpp"
#include "table/formats/pair_finder.hpp"
#include "table/table_format.hpp"

namespace ticktape {
namespace {

bool is_row(std::span<const NamedValue> pairs, const TableOptions& options) {
    return std::ranges::any_of(
        pairs, [&](const NamedValue& pair) { return options.by_row || options.is_key(pair.name); });
}

class KeyValueReader final : public RowReader {
public:
    KeyValueReader(InputFile file, const TableOptions& options)
        : file_(std::move(file)), options_(options) {}

    [[nodiscard]] const std::vector<std::string>& header() const override {
        return header_.names();
    }

    std::optional<FileRow> next_row() override {
        while (const std::optional<std::string_view> line = file_.next_line()) {
            if (trim(*line).starts_with('#')) {
                continue;
            }
            pairs_ = finder_.find(*line);
            if (is_row(pairs_, options_)) {
                blame(file_.location(), [this] { name_cells(); });
                return FileRow{cells_};
            }
            note_other_line();
        }
        if (header().empty()) {
            throw no_rows_found(file_.whole(), options_);
        }
        return std::nullopt;
    }

    [[nodiscard]] InputFile& file() override { return file_; }
    [[nodiscard]] std::string doubt() const override { return doubt_; }

private:
    void name_cells() {
        cells_.resize(pairs_.size());
        for (std::size_t i = 0; i < pairs_.size(); ++i) {
            auto [name, value] = pairs_[i];
            // Most rows have their pairs in the order of the row before.
            std::uint32_t column = cells_[i].column;
            if (column >= header().size() || header()[column] != name) {
                column = header_.column_of(name);
            }
            const bool has_tag =
                value.find(' ') != std::string_view::npos && is_digit(value.front());
            if (has_tag && options_.is_key(name)) {
                value = value.substr(
                    0, value.find_first_of(" ])>}:,;|"));  // As in `[frame=3] [body] x=1`.
            }
            cells_[i] = {column, value};
        }
    }

    void note_other_line() {
        if (doubt_.empty() && !pairs_.empty() && !header().empty()) {
            doubt_ = located_message(
                file_.location(),
                fmt::format("this line has {} but no {}, so it and all like it are passed over",
                            quote(pairs_.front().name), quote(options_.key.front())));
        }
    }

    InputFile file_;
    const TableOptions& options_;
    GrowingHeader header_;
    PairFinder finder_;
    std::span<const NamedValue> pairs_;
    std::vector<FileCell> cells_;
    std::string doubt_;
};

bool has_key_value_row(std::span<const std::string_view> lines, const TableOptions& options) {
    PairFinder finder;
    return options.has_header && std::ranges::any_of(lines, [&](std::string_view line) {
               return !line.starts_with('#') && is_row(finder.find(line), options);
           });
}

std::unique_ptr<RowReader> start_key_value_reader(InputFile file, const TableOptions& options) {
    return std::make_unique<KeyValueReader>(std::move(file), options);
}

}  // namespace

const TableFormat key_value_format{.extension = ".log",
                                   .recognises = has_key_value_row,
                                   .start_reader = start_key_value_reader,
                                   .start_writer = nullptr,
                                   .names_cells = true};

}  // namespace ticktape
