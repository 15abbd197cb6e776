#include <array>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ticktape/error.hpp>

#include "base/random.hpp"
#include "support/catch.hpp"
#include "support/text_input.hpp"
#include "table/formats/layout.hpp"

namespace ticktape::testing {
namespace {

std::string layout_of(std::string_view text, const TableOptions& options = {}) {
    InputFile file = text_file(text, "log");
    const Layout layout = find_layout(file, options);
    if (layout.table) {
        return fmt::format("{} {} after {} lines", layout.table->is_loose ? "loose" : "csv",
                           fmt::join(layout.table->header, "|"), layout.table->lines_above_rows);
    }
    if (!layout.log) {
        return "none";
    }
    return layout.log->kind == RowForm::Kind::json ? "json" : "pairs";
}

/// Each row as `name=text` for its cells.
std::vector<std::string> rows_in(std::string_view text) {
    const TableOptions options;
    const std::unique_ptr<RowReader> reader = rows_of_file(text_file(text, "log"), options);
    std::vector<std::string> rows;
    while (const std::optional<FileRow> row = reader->next_row()) {
        std::string& cells = rows.emplace_back();
        for (const FileCell& cell : row->cells) {
            cells += fmt::format("{}={} ", reader->header()[cell.column], cell.text);
        }
    }
    return rows;
}

TEST_CASE("A trace's layout is told from its content") {
    CHECK(layout_of("tick,x\n0,1\n") == "csv tick|x after 1 lines");
    CHECK(layout_of("2024 run, build 7\n\ntick;x\n0;1\n") == "csv tick|x after 3 lines");
    CHECK(layout_of("tick x\n0 1\n") == "loose tick|x after 1 lines");
    CHECK(layout_of("starting\n{\"tick\":0,\"x\":1}\n") == "json");
    CHECK(layout_of("starting\ntick=0 x=1\n") == "pairs");
    CHECK(layout_of("no trace at all\n") == "none");
    CHECK(layout_of("") == "none");

    TableOptions by_frame;
    by_frame.key = {"step"};
    CHECK(layout_of("step,x\n0,1\n", by_frame) == "csv step|x after 1 lines");
    CHECK(layout_of("step=0 x=1\n", by_frame) == "pairs");
}

TEST_CASE("A file without rows is refused with its name and the key that was sought") {
    CHECK_THROWS_WITH(rows_in("no trace, at all\n"), has("log") && has("'tick'"));
    CHECK_THROWS_WITH(rows_in("only a title\n"), has("log: the file has no rows"));
}

TEST_CASE("Every layout gives the same cells, under any title and with any line ends") {
    struct Form {
        std::string_view header;
        std::string_view row;
    };
    constexpr std::array forms = {
        Form{"tick,x,y", "{},{},{}"},     Form{"tick;x;y", "{};{};{}"},
        Form{"tick\tx\ty", "{}\t{}\t{}"}, Form{"tick x y", "{} {} {}"},
        Form{"", "tick={} x={} y={}"},    Form{"", R"({{"tick":{},"x":{},"y":{}}})"},
    };
    constexpr std::array titles = {"", "My game", "3 players, map 2", "# seed 7"};
    constexpr std::array cells = {"0", "-0.0", "1e-7", "18446744073709551615", "-3.25", "true"};
    for (std::uint64_t seed = 0; seed < 300; ++seed) {
        Random random(seed);
        const auto one_of = [&](const auto& all) { return all[random.next() % all.size()]; };
        const Form form = one_of(forms);
        const std::string_view line_end = random.one_in(2) ? "\n" : "\r\n";
        std::vector<std::string> lines = {one_of(titles), std::string(form.header)};
        std::vector<std::string> wanted;
        const std::int64_t ticks = random.between(1, 5);
        for (std::int64_t tick = 0; tick < ticks; ++tick) {
            const char* const x = one_of(cells);
            const char* const y = one_of(cells);
            lines.push_back(fmt::format(fmt::runtime(form.row), tick, x, y));
            wanted.push_back(fmt::format("tick={} x={} y={} ", tick, x, y));
        }
        const std::string text = fmt::format("{}{}{}", random.one_in(2) ? "" : "\xef\xbb\xbf",
                                             fmt::join(lines, line_end), line_end);
        CAPTURE(text);
        CHECK(rows_in(text) == wanted);
    }
}

}  // namespace
}  // namespace ticktape::testing
