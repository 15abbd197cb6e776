// Lists of named items that are filled in one key at a time, as `NAME.KEY=VALUE`.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <ticktape/error.hpp>

#include "base/parse.hpp"
#include "base/text.hpp"

namespace ticktape {

/// Items in the order in which they were first named. Each has a `name`, whose letter case means
/// nothing, and a `where`.
template <class Item>
class NamedItems {
public:
    /// The item called `name`, or null.
    [[nodiscard]] const Item* find(std::string_view name) const {
        const auto entry = index_.find(to_lower(name));
        return entry == index_.end() ? nullptr : &items_[entry->second];
    }

    /// The item called `name`, which is added if it is new.
    Item& obtain(std::string_view name, const Location& where) {
        const auto [entry, is_new] = index_.try_emplace(to_lower(name), items_.size());
        if (is_new) {
            Item& item = items_.emplace_back();
            item.name = name;
            item.where = where;
        }
        return items_[entry->second];
    }

    [[nodiscard]] auto begin() const { return items_.begin(); }
    [[nodiscard]] auto end() const { return items_.end(); }
    [[nodiscard]] std::size_t size() const { return items_.size(); }
    [[nodiscard]] bool empty() const { return items_.empty(); }
    [[nodiscard]] const Item& operator[](std::size_t index) const { return items_[index]; }

private:
    std::vector<Item> items_;
    std::map<std::string, std::size_t> index_;
};

template <class Item>
struct ItemKey {
    std::string_view name;
    void (*set)(Item& item, std::string_view text);  ///< Throws Error.
};

/// Applies `NAME.KEY=VALUE` to `items`, and adds the item NAME if it is new. `NAME=VALUE` sets the
/// first of `keys`. Throws Error.
template <class Item, std::size_t count>
void assign_key(NamedItems<Item>& items, const std::array<ItemKey<Item>, count>& keys,
                std::string_view assignment, const Location& where) {
    if (const std::string_view given = trim(assignment);
        given.find('=') + 1 == given.size() && !given.empty()) {
        throw Error("the value is empty", "give one, or leave out the key");
    }
    auto [key_name, text] = read_pair(assignment, '=', "NAME.KEY=VALUE");
    const std::string_view name = take_until(key_name, '.');
    const ItemKey<Item>* const key = key_name.empty() ? keys.data() : find_named(keys, key_name);
    if (key == nullptr) {
        throw Error("unknown key " + quote(key_name), suggest(key_name, names_of(keys)));
    }
    key->set(items.obtain(name, where), text);
}

}  // namespace ticktape
