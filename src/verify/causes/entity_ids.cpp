// Causes that lie in how entities are told apart, and not in their values.

#include <algorithm>
#include <functional>
#include <map>
#include <string>

#include <fmt/format.h>

#include "base/text.hpp"
#include "verify/causes/hypothesis.hpp"

namespace ticktape {
namespace {

/// In the first step that differs, the entities that differ have each other's cells.
class ShiftedIds final : public Hypothesis {
public:
    void see(const RowPair& row) override {
        if (!row.mismatches.empty()) {
            take(row, 0);
            take(row, 1);
        }
    }

    void see_lone(const RowPair& row, LoneRow lone) override {
        if (lone.is_event) {
            take(row, lone.side);
            has_lone_row_ = has_lone_row_ || row.step() == start_->step;
        }
    }

    bool end_tick(const Moment& /*moment*/) override { return !start_; }

    void conclude(const Difference& difference, std::vector<Cause>& causes) const override {
        const std::size_t fewer = rows_[0].size() <= rows_[1].size() ? 0 : 1;
        if (!has_lone_row_ || rows_[fewer].empty()) {
            return;
        }
        std::multimap<std::size_t, std::string> others;
        for (const Row& row : rows_[1 - fewer]) {
            others.emplace(row.cells, row.entity);
        }
        Both<std::string> example;
        for (const Row& row : rows_[fewer]) {
            const auto twin = others.lower_bound(row.cells);
            if (row.cells == 0 || twin == others.end() || twin->first != row.cells) {
                return;
            }
            if (example[fewer].empty()) {
                example[fewer] = printable(row.entity);
                example[1 - fewer] = printable(twin->second);
            }
            others.erase(twin);
        }
        const std::string surplus =
            others.empty()
                ? ""
                : fmt::format(" Only {} has the cells of its entity {}.",
                              difference.labels[1 - fewer], printable(others.begin()->second));
        const std::size_t more = rows_[fewer].size() - 1;
        causes.push_back(
            {CauseKind::shifted_ids,
             fmt::format("The ids are shifted from {}: entity {} of {} is entity {} of {}{}. The "
                         "two hand out ids differently.{}",
                         difference.when(*start_), example[0], difference.labels[0], example[1],
                         difference.labels[1],
                         more > 0 ? fmt::format(", and so on for {} more", more) : "", surplus)});
    }

private:
    struct Row {
        std::size_t cells;  ///< A hash, which is 0 for none.
        std::string entity;
    };

    void take(const RowPair& row, std::size_t side) {
        if (!start_) {
            start_ = row.key();
        }
        if (row.step() != start_->step || row.entity().empty()) {
            return;
        }
        std::size_t hash = 0;
        for (const std::size_t column : row.columns()) {
            if (const std::string_view text = row.text(side, column); !text.empty()) {
                hash += std::hash<std::string_view>()(text) * (2 * column + 1);
            }
        }
        rows_[side].push_back({hash, std::string(row.entity())});
    }

    std::optional<RowKey> start_;
    Both<std::vector<Row>> rows_;
    bool has_lone_row_ = false;
};

/// What differs first is in a list that is compared by position, though its items have an id.
class UnnamedEntities final : public Hypothesis {
public:
    void see(const RowPair& row) override {
        if (row.mismatches.empty() || std::exchange(has_looked_, true)) {
            return;
        }
        const auto is_listed = [&](const Mismatch& cell) {
            return !name_in_list(row.pairs()[cell.column].name).empty();
        };
        const auto cell = std::ranges::find_if(row.mismatches, is_listed);
        if (cell == row.mismatches.end()) {
            return;
        }
        column_ = row.pairs()[cell->column].name;
        const std::string_view item = std::string_view(column_).substr(0, column_.rfind('.') + 1);
        const bool is_numbered = column_.find('#') != std::string::npos;
        for (const ColumnPair& pair : row.pairs()) {
            // The first name that a block of lines repeats is likely to be the id.
            const std::string_view name = name_in_list(pair.name);
            if (id_.empty() && pair.name.starts_with(item) && (is_numbered || names_an_id(name))) {
                id_ = name;
                id_differs_ = std::ranges::any_of(row.mismatches, [&](const Mismatch& own) {
                    return &row.pairs()[own.column] == &pair;
                });
            }
        }
    }

    bool end_tick(const Moment& /*moment*/) override { return !has_looked_; }

    void conclude(const Difference& /*difference*/, std::vector<Cause>& causes) const override {
        // If the items are not even the same ones, nothing else can be learnt from their values.
        if (id_differs_) {
            causes.clear();
        }
        if (!id_.empty()) {
            causes.push_back({CauseKind::unnamed_entities,
                              fmt::format("{0} is matched by its place in a list. If {1} names the "
                                          "items, pass --entity {1}.",
                                          printable(column_), printable(id_))});
        }
    }

private:
    bool has_looked_ = false;
    std::string column_;
    std::string id_;
    bool id_differs_ = false;
};

}  // namespace

std::unique_ptr<Hypothesis> shifted_ids_hypothesis() {
    return std::make_unique<ShiftedIds>();
}

std::unique_ptr<Hypothesis> unnamed_entities_hypothesis() {
    return std::make_unique<UnnamedEntities>();
}

}  // namespace ticktape
