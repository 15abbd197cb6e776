#include "table/row_key.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include <fmt/format.h>

#include "base/parse.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

std::string cell_of(const Moment& moment) {
    return moment.tick ? std::to_string(*moment.tick) : moment.cell;
}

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

/// The difference of two such ticks cannot overflow.
bool is_moderate(std::optional<std::int64_t> tick) {
    constexpr std::int64_t bound = std::int64_t{1} << 62;
    return tick && *tick > -bound && *tick < bound;
}

}  // namespace

Moment Moment::of(std::string_view cell) {
    const std::optional<std::int64_t> tick = parse_integer(cell);
    if (tick) {
        return {tick};
    }
    const Moment word{std::nullopt, std::string(cell)};
    return starts_with_ignoring_case(cell, "0x") ? of_hexadecimal(cell).value_or(word) : word;
}

std::optional<Moment> Moment::of_hexadecimal(std::string_view cell) {
    const std::string_view digits = cell.substr(starts_with_ignoring_case(cell, "0x") ? 2 : 0);
    std::int64_t tick = 0;
    if (!is_hexadecimal(digits) ||
        std::from_chars(digits.data(), digits.data() + digits.size(), tick, 16).ec != std::errc{}) {
        return std::nullopt;
    }
    return Moment{tick, std::string(cell)};
}

std::weak_ordering Moment::operator<=>(const Moment& other) const {
    if (tick && other.tick) {
        return *tick <=> *other.tick;
    }
    return compare_key_cells(cell_of(*this), cell_of(other));
}

bool Moment::is_near(const Moment& other, const Tolerance& tolerance) const {
    if (tolerance.exact()) {
        return *this == other;
    }
    const std::string a = cell_of(*this);
    const std::string b = cell_of(other);
    return judge(read_cell_text(a), read_cell_text(b), Precision::inferred, tolerance).likeness !=
           Likeness::different;
}

std::optional<Moment> Moment::minus(const Moment& other) const {
    if (is_moderate(tick) && is_moderate(other.tick)) {
        return Moment{*tick - *other.tick};
    }
    const std::string a_text = cell_of(*this);
    const std::string b_text = cell_of(other);
    const Reading a = read_cell_text(a_text);
    const Reading b = read_cell_text(b_text);
    if (!a.finite() || !b.finite()) {
        return std::nullopt;
    }
    constexpr std::int32_t most_decimals = 30;
    const std::int32_t decimals =
        std::clamp(-std::min(a.last_place, b.last_place), 0, most_decimals);
    return of(fmt::format("{:.{}f}", a.value - b.value, decimals));
}

std::string Moment::text() const {
    return printable(cell.empty() ? cell_of(*this) : cell);
}

std::optional<double> Moment::position() const {
    return tick ? std::optional(static_cast<double>(*tick)) : parse_finite<double>(cell);
}

std::string RowKey::track() const {
    return entity + (entity.empty() || phase.empty() ? "" : ", ") +
           (phase.empty() ? "" : step_name());
}

std::string RowKey::step_name() const {
    return repeat > 0 ? fmt::format("{} #{}", printable(phase), repeat + 1) : printable(phase);
}

}  // namespace ticktape
