// A small table in memory, which stands in for a run under expressions and expectations.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "table/column_set.hpp"
#include "table/column_source.hpp"
#include "table/watcher.hpp"

namespace ticktape::testing {

/// A column's cells go row by row. Past its last cell, that one repeats.
class MemoryTable final : public ColumnSource {
public:
    /// With `entities`, each tick has a row for each.
    explicit MemoryTable(std::uint64_t last_tick, std::vector<std::string> entities = {})
        : last_tick_(last_tick), entities_(std::move(entities)) {}
    MemoryTable(const MemoryTable&) = delete;  // Its columns read from it.
    MemoryTable& operator=(const MemoryTable&) = delete;

    /// A column as a model has it.
    Column& add(const std::string& name, const std::vector<Value>& cells) {
        return columns_.emplace_back(Column{.name = name,
                                            .meaning = "",
                                            .read = [this, cells] { return cells[visit(cells)]; },
                                            .is_per_entity = has_entities()});
    }

    /// A column as a program prints it.
    Column& add_printed(const std::string& name, const std::vector<std::string>& cells) {
        Column& column = add(name, {Absent{}});
        column.read_verbatim = [this, cells] { return std::string_view(cells[visit(cells)]); };
        return column;
    }

    /// Shows `watcher` only the first tick, the last, and those that it asks for.
    void play(Watcher& watcher) {
        for (watcher.see(tick_); tick_ < last_tick_; watcher.see(tick_)) {
            tick_ = std::min(watcher.next_tick(tick_), last_tick_);
        }
        watcher.finish(tick_);
    }

    void go_to(std::uint64_t tick) { tick_ = tick; }

    /// The ticks in which a cell was read, each once.
    [[nodiscard]] const std::vector<std::uint64_t>& ticks_read() const { return ticks_read_; }

    [[nodiscard]] std::vector<Column> select(std::string_view pattern) const override {
        const ColumnSet all(columns_);
        ColumnPicker picker(all);
        if (!picker.pick(pattern)) {
            throw no_such_column(pattern, all, "add it");
        }
        return picker.columns();
    }

    /// A tick lasts a tenth of a second.
    [[nodiscard]] Column clock() override {
        return {"clock", "", [this] { return static_cast<double>(tick_) / 10; }};
    }

    [[nodiscard]] Column button_input(std::string_view /*name*/) override {
        throw Error("the table has no input", "name a column");
    }
    [[nodiscard]] std::optional<Column> analogue_input(std::string_view /*name*/) override {
        return std::nullopt;
    }
    [[nodiscard]] bool has_entities() const override { return !entities_.empty(); }
    std::size_t count_rows() override { return std::max<std::size_t>(entities_.size(), 1); }
    std::string_view show_row(std::size_t row) override {
        row_ = row;
        return has_entities() ? std::string_view(entities_[row]) : std::string_view();
    }

private:
    /// Notes that the present tick is read, and returns the index of its cell.
    template <class Cell>
    std::size_t visit(const std::vector<Cell>& cells) {
        if (ticks_read_.empty() || ticks_read_.back() != tick_) {
            ticks_read_.push_back(tick_);
        }
        return std::min<std::uint64_t>(tick_ * count_rows() + row_, cells.size() - 1);
    }

    std::uint64_t last_tick_;
    std::vector<std::string> entities_;
    std::vector<Column> columns_;
    std::uint64_t tick_ = 0;
    std::size_t row_ = 0;
    std::vector<std::uint64_t> ticks_read_;
};

}  // namespace ticktape::testing
