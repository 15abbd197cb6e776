#include "diff/diff.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "base/parse.hpp"
#include "base/text.hpp"
#include "diff/same_value.hpp"
#include "io/csv.hpp"

namespace ticktape {
namespace {

bool is_tick(std::string_view name) {
    return equal_ignoring_case(name, "tick");
}

/// The rows of one trace, in rising order of tick.
class Rows {
public:
    explicit Rows(InputFile file) : csv_(std::move(file), is_tick, "tick") {
        const auto& header = csv_.header();
        tick_column_ = static_cast<std::size_t>(
            std::find_if(header.begin(), header.end(), is_tick) - header.begin());
        advance();
    }

    void advance() {
        const std::optional<std::int64_t> before = tick_;
        tick_.reset();
        if (!csv_.next_row()) {
            return;
        }
        blame(csv_.file().location(), [&] {
            const std::int64_t tick = read_integer(cell(tick_column_), "the tick");
            if (before && tick <= *before) {
                throw Error(tick == *before ? fmt::format("tick {} is repeated", tick)
                                            : fmt::format("tick {} follows tick {}", tick, *before),
                            "give each tick one row, in rising order");
            }
            tick_ = tick;
        });
    }

    [[nodiscard]] bool done() const { return !tick_; }

    /// Past the end, it is later than every tick.
    [[nodiscard]] std::int64_t tick() const { return tick_.value_or(INT64_MAX); }

    /// Valid until the next call.
    std::string_view cell(std::size_t column) {
        // Only in a number is a comma a decimal point.
        const std::string_view text = csv_.cells()[column];
        const std::string_view number = csv_.with_decimal_point(text, scratch_);
        return number.data() == text.data() || parse_finite<double>(number) ? number : text;
    }

    [[nodiscard]] const CsvReader& csv() const { return csv_; }
    [[nodiscard]] std::size_t tick_column() const { return tick_column_; }

private:
    CsvReader csv_;
    std::size_t tick_column_ = 0;
    std::optional<std::int64_t> tick_;
    std::string scratch_;
};

using ColumnPair = std::pair<std::size_t, std::size_t>;

/// Pairs names that are equal, and then those left that differ only in letter case.
std::vector<ColumnPair> pair_columns(const Rows& a, const Rows& b, Difference& difference) {
    const std::array<const std::vector<std::string>*, 2> headers = {&a.csv().header(),
                                                                    &b.csv().header()};
    std::array<std::vector<bool>, 2> taken = {std::vector<bool>(headers[0]->size()),
                                              std::vector<bool>(headers[1]->size())};
    taken[0][a.tick_column()] = taken[1][b.tick_column()] = true;
    std::vector<ColumnPair> pairs;
    for (const bool exact : {true, false}) {
        const auto key = [&](const std::string& name) { return exact ? name : to_lower(name); };
        std::map<std::string, std::size_t> free_in_b;
        for (std::size_t j = 0; j < taken[1].size(); ++j) {
            if (!taken[1][j]) {
                free_in_b.emplace(key((*headers[1])[j]), j);
            }
        }
        for (std::size_t i = 0; i < taken[0].size(); ++i) {
            const auto match = free_in_b.find(key((*headers[0])[i]));
            if (!taken[0][i] && match != free_in_b.end()) {
                taken[0][i] = taken[1][match->second] = true;
                pairs.emplace_back(i, match->second);
                free_in_b.erase(match);
            }
        }
    }
    for (std::size_t side = 0; side < 2; ++side) {
        for (std::size_t i = 0; i < taken[side].size(); ++i) {
            if (!taken[side][i]) {
                difference.only_in[side].columns.push_back((*headers[side])[i]);
            }
        }
    }
    std::sort(pairs.begin(), pairs.end());
    return pairs;
}

void compare_row(Rows& a, Rows& b, std::span<const ColumnPair> pairs, Difference& difference) {
    ++difference.shared_rows;
    bool differs = false;
    for (const auto& [i, j] : pairs) {
        if (same_value(a.cell(i), b.cell(j))) {
            continue;
        }
        differs = true;
        if (difference.differing_rows > 0) {
            break;
        }
        difference.first_tick = a.tick();
        difference.first_cells.push_back(
            {a.csv().header()[i], {std::string(a.cell(i)), std::string(b.cell(j))}});
    }
    difference.differing_rows += differs ? 1 : 0;
}

void pass_over_row(Rows& rows, Surplus& surplus) {
    if (surplus.rows++ == 0) {
        surplus.first_tick = rows.tick();
    }
    rows.advance();
}

}  // namespace

bool Difference::equal() const {
    const auto empty = [](const Surplus& surplus) {
        return surplus.columns.empty() && surplus.rows == 0;
    };
    return differing_rows == 0 && empty(only_in[0]) && empty(only_in[1]);
}

Difference diff_traces(InputFile a_file, InputFile b_file) {
    Difference difference;
    difference.names = {a_file.location().source, b_file.location().source};
    Rows a(std::move(a_file));
    Rows b(std::move(b_file));
    if (a.done() && b.done()) {
        throw Error(a.csv().file().whole(), "neither trace has a row",
                    "check the programs that wrote them");
    }
    const std::vector<ColumnPair> pairs = pair_columns(a, b, difference);
    difference.shared_columns = pairs.size();

    while (!a.done() || !b.done()) {
        if (b.done() || a.tick() < b.tick()) {
            pass_over_row(a, difference.only_in[0]);
        } else if (a.done() || b.tick() < a.tick()) {
            pass_over_row(b, difference.only_in[1]);
        } else {
            compare_row(a, b, pairs, difference);
            a.advance();
            b.advance();
        }
    }
    return difference;
}

}  // namespace ticktape
