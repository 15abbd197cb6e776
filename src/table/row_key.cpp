#include "table/row_key.hpp"

#include "base/parse.hpp"
#include "base/text.hpp"
#include "table/judge.hpp"

namespace ticktape {
namespace {

std::weak_ordering compare_key_cells(std::string_view a_text, std::string_view b_text) {
    const Reading a = read_cell_text(a_text);
    const Reading b = read_cell_text(b_text);
    if (judge(a, b).likeness == Likeness::same) {
        return std::weak_ordering::equivalent;
    }
    if (a.finite() != b.finite()) {
        return a.finite() ? std::weak_ordering::less : std::weak_ordering::greater;
    }
    if (a.finite() && a.value != b.value) {
        return a.value < b.value ? std::weak_ordering::less : std::weak_ordering::greater;
    }
    return a_text <=> b_text;
}

std::vector<std::string> cells_of(const RowKey& key) {
    std::vector<std::string> cells = key.rest;
    if (key.tick) {
        cells.insert(cells.begin(), std::to_string(*key.tick));
    }
    return cells;
}

std::weak_ordering compare_all(const std::vector<std::string>& a,
                               const std::vector<std::string>& b) {
    return std::lexicographical_compare_three_way(a.begin(), a.end(), b.begin(), b.end(),
                                                  compare_key_cells);
}

}  // namespace

std::weak_ordering RowKey::operator<=>(const RowKey& other) const {
    if (tick.has_value() != other.tick.has_value()) {
        return compare_all(cells_of(*this), cells_of(other));
    }
    return tick != other.tick ? tick <=> other.tick : compare_all(rest, other.rest);
}

std::string RowKey::text() const {
    std::string joined;
    for (const std::string& cell : cells_of(*this)) {
        joined += (joined.empty() ? "" : "/") + printable(cell);
    }
    return joined;
}

std::optional<double> RowKey::position() const {
    if (tick) {
        return static_cast<double>(*tick);
    }
    return rest.empty() ? std::nullopt : parse_finite<double>(rest.front());
}

}  // namespace ticktape
