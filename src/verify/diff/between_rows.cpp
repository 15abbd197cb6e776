#include "verify/diff/between_rows.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/spell.hpp"
#include "verify/diff/difference.hpp"

namespace ticktape {

double TimedColumn::way(double a, double b) const {
    return turn > 0 ? std::remainder(b - a, turn) : b - a;
}

void RowsBetween::add_sample(TimedRows sample) {
    samples_.push_back(std::move(sample));
    if (samples_.size() > 4) {
        samples_.pop_front();
    }
    if (const std::size_t count = samples_.size(); count > 2) {
        judge_rows(count - 3, samples_[count - 2].time);
    }
}

void RowsBetween::add_row(TimedRows row) {
    if (!first_) {
        rows_.push_back(std::move(row));
    }
}

std::optional<RowsBetween::Surprise> RowsBetween::finish() {
    if (samples_.size() > 1) {
        judge_rows(samples_.size() - 2, INFINITY);
    }
    return first_;
}

/// Judges by the line from the sample at `start` to the next.
void RowsBetween::judge_rows(std::size_t start, double until) {
    for (; !rows_.empty() && rows_.front().time <= until; rows_.pop_front()) {
        const double time = rows_.front().time;
        for (const auto& [entity, cells] : rows_.front().cells) {
            for (std::size_t column = 0; column < cells.size() && !first_; ++column) {
                if (columns_[column].tolerance &&
                    !follows(entity, column, cells[column], time, start)) {
                    first_ = {time, column_of_entity(columns_[column].name, entity), cells[column]};
                }
            }
        }
    }
}

bool RowsBetween::follows(const std::string& entity, std::size_t index, const std::string& text,
                          double time, std::size_t start) const {
    const auto sample = [&](std::size_t place) -> std::optional<Reading> {
        if (place >= samples_.size() || !samples_[place].cells.contains(entity)) {
            return std::nullopt;
        }
        return read_cell_text(samples_[place].cells.at(entity)[index]);
    };
    const std::optional<Reading> a = sample(start);
    const std::optional<Reading> b = sample(start + 1);
    const Reading cell = read_cell_text(text);
    if (!a || !b) {
        return a || b;  // The entity comes or goes here.
    }
    if (!a->finite() || !b->finite() || !cell.finite()) {
        return cell.text == a->text || cell.text == b->text;
    }
    const TimedColumn& column = columns_[index];
    const double way = column.way(a->value, b->value);
    const double share =
        (time - samples_[start].time) / (samples_[start + 1].time - samples_[start].time);
    const double wanted = a->value + way * share;

    // Times and values are rounded, and a whole number may change at any time.
    double slack = std::abs(way) * (column.has_reals ? 1e-3 : std::max({share, 1 - share})) +
                   std::abs(wanted) * 0x1p-22;
    double bend = 0;
    if (const std::optional<Reading> before = sample(start - 1); before && before->finite()) {
        bend = std::abs(way - column.way(before->value, a->value));
    }
    if (const std::optional<Reading> after = sample(start + 2); after && after->finite()) {
        bend = std::max(bend, std::abs(way - column.way(b->value, after->value)));
    }
    slack += column.tolerance->exact() ? 0 : bend;
    const double off = column.way(wanted, cell.value);
    const std::string nearest = spelled(cell.value - off + std::clamp(off, -slack, slack));
    return std::abs(off) <= slack ||
           judge(cell, read_cell_text(nearest), Precision::inferred, *column.tolerance).likeness !=
               Likeness::different;
}

}  // namespace ticktape
