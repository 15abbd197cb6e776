#include "table/formats/separated_rows.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/io/cell_splitter.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

class SeparatedRows final : public RowReader {
public:
    SeparatedRows(CsvReader csv, const TableOptions& options) : csv_(std::move(csv)) {
        for (const std::string& name : csv_.header()) {
            if (!key_ && options.is_key(name)) {
                key_ = cells_.size();
            }
            cells_.push_back({static_cast<std::uint32_t>(cells_.size()), {}});
        }
    }

    [[nodiscard]] const std::vector<std::string>& header() const override { return csv_.header(); }

    std::optional<FileRow> next_row() override {
        if (!csv_.next_row()) {
            return std::nullopt;
        }
        for (FileCell& cell : cells_) {
            cell.text = csv_.cells()[cell.column];
        }
        return FileRow{cells_, {}, csv_.line()};
    }

    [[nodiscard]] InputFile& file() override { return csv_.file(); }
    [[nodiscard]] std::optional<char> separator() const override { return csv_.separator(); }

    [[nodiscard]] std::string_view line() const override {
        return csv_.separator() != blanks ? csv_.line() : std::string_view();
    }

    std::string_view key_of(std::string_view line) override {
        if (!key_ || count_cells(line, csv_.separator()) != cells_.size() ||
            line.find('"') != std::string_view::npos) {
            return {};
        }
        for (std::size_t column = 0; column < *key_; ++column) {
            take_until(line, csv_.separator());
        }
        return trim(take_until(line, csv_.separator()));
    }

private:
    CsvReader csv_;
    std::optional<std::size_t> key_;
    std::vector<FileCell> cells_;
};

}  // namespace

std::unique_ptr<RowReader> read_separated_rows(CsvReader csv, const TableOptions& options) {
    return std::make_unique<SeparatedRows>(std::move(csv), options);
}

}  // namespace ticktape
