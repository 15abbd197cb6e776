#include <algorithm>
#include <cmath>
#include <utility>

#include <ticktape/model/model.hpp>
#include <ticktape/wireworld/grid.hpp>

namespace ticktape {
namespace {

/// Elements of a vector that have columns even if its field shows fewer. They are hidden.
constexpr std::size_t addressable_elements = 16;

/// Finds an element's bytes, which move as its vector grows; null if it is not there.
using Locator = std::function<void*()>;

bool has_reals(const LeafInfo& leaf) {
    return leaf.list == nullptr ? leaf.kind == LeafKind::real
                                : std::any_of(leaf.list->element_leaves.begin(),
                                              leaf.list->element_leaves.end(), has_reals);
}

/// The largest magnitude among the reals in a leaf at `address`; NaN if one of them is.
double largest_real(const LeafInfo& leaf, void* address) {
    if (leaf.list == nullptr) {
        return leaf.kind == LeafKind::real ? std::abs(to_double(leaf.read_at(address))) : 0;
    }
    double largest = 0;
    for (std::size_t i = 0; i < leaf.list->size(address); ++i) {
        for (const Leaf& part : leaf.list->element_leaves) {
            const double size = largest_real(part, leaf.list->locate(address, i, part));
            largest = size > largest || std::isnan(size) ? size : largest;
        }
    }
    return largest;
}

void add_located(const Leaf& leaf, const std::string& name, bool hidden, const Locator& locate,
                 std::vector<Column>& columns) {
    const auto add = [&](std::string full_name, std::string_view meaning, auto read_at) {
        const auto read = [locate, read_at] {
            void* const address = locate();
            return address != nullptr ? Value(read_at(address)) : Value(Absent{});
        };
        columns.push_back({std::move(full_name), meaning, read, hidden});
    };
    if (leaf.kind == LeafKind::grid) {
        for (const auto& [part, kind] : {std::pair{"heads", Cell::head},
                                         {"tails", Cell::tail},
                                         {"conductors", Cell::conductor}}) {
            add(detail::join_path(name, part), "cells in that state",
                [cell = kind](const void* grid) {
                    return static_cast<const Grid*>(grid)->count(cell);
                });
        }
        return;
    }
    if (leaf.kind != LeafKind::list) {
        add(name, leaf.notes.meaning,
            [leaf](const void* address) { return leaf.read_at(address); });
        return;
    }
    const ListType* const list = leaf.list;
    add(name + ".count", "elements",
        [list](const void* address) { return std::uint64_t{list->size(address)}; });
    for (std::size_t i = 0; i < std::max<std::size_t>(leaf.notes.shown, addressable_elements);
         ++i) {
        for (const Leaf& part : list->element_leaves) {
            const auto locate_part = [locate, list, i, &part]() -> void* {
                void* const vector = locate();
                return vector != nullptr && i < list->size(vector) ? list->locate(vector, i, part)
                                                                   : nullptr;
            };
            add_located(part, detail::join_path(name + '.' + std::to_string(i), part.name),
                        hidden || part.notes.hidden || i >= leaf.notes.shown, locate_part, columns);
        }
    }
    // With this, an expectation covers the elements that have no columns too.
    if (has_reals(leaf)) {
        add(name + ".largest", "the largest magnitude of a real in any element",
            [leaf](void* address) { return largest_real(leaf, address); });
        columns.back().hidden = true;
    }
}

}  // namespace

std::vector<Column> columns_of(std::span<const Leaf> leaves) {
    std::vector<Column> columns;
    bool has_grid = false;
    for (const Leaf& leaf : leaves) {
        if (leaf.is_number()) {
            columns.push_back(
                {leaf.name, leaf.notes.meaning, [leaf] { return leaf.read(); }, leaf.notes.hidden});
            continue;
        }
        // The counts of a model's own grid go by their bare names.
        const bool is_first_grid = leaf.kind == LeafKind::grid && !std::exchange(has_grid, true);
        add_located(
            leaf, is_first_grid ? "" : leaf.name, leaf.notes.hidden,
            [address = leaf.address] { return address; }, columns);
    }
    return columns;
}

Column detail::column_of(const Invariant& invariant) {
    return {.name = join_path("invariant", invariant.name),
            .meaning = invariant.meaning,
            .read = [holds = invariant.holds] { return std::uint64_t{holds() ? 1U : 0U}; },
            .needs_scene = invariant.needs_scene};
}

std::vector<Column> default_columns(std::vector<Column> columns) {
    std::erase_if(columns, [](const Column& column) { return column.hidden; });
    return columns;
}

}  // namespace ticktape
