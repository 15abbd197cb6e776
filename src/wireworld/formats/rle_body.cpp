#include "wireworld/formats/rle_body.hpp"

#include <algorithm>

#include <ticktape/error.hpp>

#include "base/text.hpp"
#include "wireworld/grid/tile_store.hpp"

namespace ticktape {
namespace {

constexpr std::uint8_t not_a_cell = 4;

/// A table, because branches on the symbols of a busy pattern cannot be predicted.
constexpr auto cell_of_symbol = [] {
    std::array<std::uint8_t, 256> table{};
    table.fill(not_a_cell);
    table['.'] = table['b'] = 0;
    table['A'] = table['o'] = 1;
    table['B'] = 2;
    table['C'] = 3;
    return table;
}();

[[noreturn]] void refuse_symbol(std::string_view symbol) {
    throw Error(quote(symbol) + " is not a Wireworld state",
                "use . for empty, A for a head, B for a tail and C for a conductor");
}

[[noreturn]] void refuse_extent() {
    throw Error("the pattern reaches too far out", "keep counts and coordinates below 2^60");
}

}  // namespace

inline void RleDecoder::add_run(Cell cell, std::int64_t count) {
    const std::uint32_t column = within_tile(cursor_.x);
    if (column + count >= tile_size) {
        add_long_run(cell, count);
        return;
    }
    pending_ = pending_ | CellRow::of(cell, ((std::uint64_t{1} << count) - 1) << column);
    cursor_.x += count;
}

void RleDecoder::decode(std::string_view& text) {
    for (; !text.empty(); text.remove_prefix(1)) {
        const char symbol = text.front();
        const std::uint8_t cell = cell_of_symbol[static_cast<std::uint8_t>(symbol)];
        if (cell != not_a_cell) {
            add_run(static_cast<Cell>(cell), std::max<std::int64_t>(count_, 1));
            count_ = 0;
        } else if (is_digit(symbol)) {
            if (count_ > Point::limit / 10) {
                refuse_extent();
            }
            count_ = 10 * count_ + (symbol - '0');
        } else if (symbol == '$') {
            move_to({left_, cursor_.y + std::max<std::int64_t>(count_, 1)});
            count_ = 0;
        } else if (symbol == '!' || symbol == '#') {
            return;
        } else if (!is_space(symbol)) {
            refuse_symbol(text.substr(0, 1));
        }
    }
}

void RleDecoder::finish() {
    if (count_ != 0) {
        throw Error("the pattern is cut after a count", "copy the file again");
    }
    flush();
}

void RleDecoder::add_long_run(Cell cell, std::int64_t count) {
    if (cell == Cell::empty) {
        move_to({cursor_.x + count, cursor_.y});
        return;
    }
    grid_.tiles().require_room(static_cast<std::uint64_t>(count) / tile_size);
    while (count > 0) {
        const std::uint32_t column = within_tile(cursor_.x);
        const std::int64_t part = std::min<std::int64_t>(count, tile_size - column);
        const std::uint64_t run = (std::uint64_t{2} << (part - 1)) - 1;
        pending_ = pending_ | CellRow::of(cell, run << column);
        move_to({cursor_.x + part, cursor_.y});
        count -= part;
    }
}

void RleDecoder::move_to(Point position) {
    flush();
    if (position.x >= Point::limit || position.y >= Point::limit) {
        refuse_extent();
    }
    cursor_ = position;
}

void RleDecoder::flush() {
    grid_.tiles().add_cells({cursor_.x - within_tile(cursor_.x), cursor_.y}, pending_);
    pending_ = {};
}

}  // namespace ticktape
