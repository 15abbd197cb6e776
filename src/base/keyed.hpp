// Lists of named items that are filled in one key at a time, as `NAME.KEY=VALUE`.
#pragma once

#include <array>

#include <ticktape/error.hpp>

#include "base/parse.hpp"
#include "base/text.hpp"

namespace ticktape {

template <class Item>
struct ItemKey {
    std::string_view name;
    void (*set)(Item& item, std::string_view text);  ///< Throws Error.
};

/// Adds the item if it is new. `NAME=VALUE` sets the first of `keys`. Throws Error.
template <class Item, std::size_t count>
void assign_key(std::vector<Item>& items, const std::array<ItemKey<Item>, count>& keys,
                std::string_view assignment, const Location& where) {
    auto [key_name, text] = read_pair(assignment, '=', "NAME.KEY=VALUE");
    const std::string_view name = take_until(key_name, '.');
    const ItemKey<Item>* const key = key_name.empty() ? keys.data() : find_named(keys, key_name);
    if (key == nullptr) {
        throw Error("unknown key " + quote(key_name), suggest(key_name, names_of(keys)));
    }
    Item* item = find_named(items, name);
    if (item == nullptr) {
        item = &items.emplace_back();
        item->name = name;
        item->where = where;
    }
    key->set(*item, text);
}

}  // namespace ticktape
