#include <cassert>
#include <cstring>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "sim/model/simulation.hpp"

namespace ticktape {
namespace {

/// Calls `action` with a zero of the type that `leaf` is stored as, and a zero of the type that it
/// is read as.
template <class Action>
auto with_types(const LeafInfo& leaf, Action action) {
    assert(leaf.is_number());
    if (leaf.kind == LeafKind::real) {
        return leaf.size == sizeof(float) ? action(0.0F, 0.0F) : action(0.0, 0.0);
    }
    const bool is_signed = leaf.kind == LeafKind::signed_integer;
    const auto integer = [&]<class Signed>(Signed zero) {
        return is_signed ? action(zero, std::int64_t{})
                         : action(std::make_unsigned_t<Signed>{}, std::uint64_t{});
    };
    switch (leaf.size) {
        case 1: return integer(std::int8_t{});
        case 2: return integer(std::int16_t{});
        case 4: return integer(std::int32_t{});
        default: return integer(std::int64_t{});
    }
}

}  // namespace

// Copying bytes is the lawful way to reach an enum or a bool as an integer.
Value detail::LeafInfo::read_at(const void* address) const {
    return with_types(*this, [address]<class Wide>(auto stored, Wide) {
        std::memcpy(&stored, address, sizeof stored);
        return Value(static_cast<Wide>(stored));
    });
}

void detail::LeafInfo::write_at(void* address, const Value& value) const {
    with_types(*this, [&]<class Stored, class Wide>(Stored, Wide) {
        const auto stored = static_cast<Stored>(std::get<Wide>(value));
        std::memcpy(address, &stored, sizeof stored);
    });
}

void detail::require_same_numbers(const std::vector<Leaf>& a, const std::vector<Leaf>& b) {
    for (std::size_t i = 0; i < a.size(); ++i) {
        if (a[i].is_number() && std::memcmp(a[i].address, b[i].address, a[i].size) != 0) {
            throw Error(fmt::format("the model's field '{}' has no initial value", a[i].name),
                        "give its member one, as in `Vec3 position{0, 0, 0};`");
        }
    }
}

void detail::soil(void* memory, std::size_t size, std::uint8_t byte) {
    for (std::size_t i = 0; i < size; ++i) {
        static_cast<volatile std::uint8_t*>(memory)[i] = byte;
    }
}

std::string detail::join_path(std::string_view path, std::string_view name) {
    return std::string(path).append(path.empty() || name.empty() ? 0 : 1, '.').append(name);
}

std::string detail::element_name(std::size_t row, std::size_t column, bool is_short_vector) {
    if (is_short_vector) {
        return {std::string_view("xyzw").at(row)};
    }
    return fmt::format("m{}{}{}", row, row > 9 || column > 9 ? "_" : "", column);
}

}  // namespace ticktape
