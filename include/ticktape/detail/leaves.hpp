// The walk over a list of fields, which columns, parameters, hashes and snapshots all come from.
#pragma once

#include <cstdint>
#include <memory>
#include <new>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include <ticktape/model/fields.hpp>
#include <ticktape/value.hpp>

namespace ticktape {

class Grid;

}  // namespace ticktape

namespace ticktape::detail {

enum class LeafKind : std::uint8_t { flag, signed_integer, unsigned_integer, real, grid, list };

struct ListType;

/// A field that has no parts, or no fixed number of them.
struct LeafInfo {
    std::string name;  ///< The path to the field, joined by dots: `body.pos.x`.
    FieldNotes notes;
    LeafKind kind = LeafKind::flag;
    std::uint8_t size = 0;           ///< In bytes; 0 for a grid or a vector.
    const ListType* list = nullptr;  ///< How to reach a vector's elements; otherwise null.

    [[nodiscard]] bool is_number() const { return size > 0; }

    /// The number of this kind at `address`.
    [[nodiscard]] Value read_at(const void* address) const;

    /// Stores a number at `address`. `value` must be of the alternative that `read_at` returns, and
    /// within the leaf's range.
    void write_at(void* address, const Value& value) const;
};

/// A leaf of one particular object, which must outlive it.
struct Leaf : LeafInfo {
    void* address = nullptr;

    // `read` and `write` are only for a leaf that is a number.
    [[nodiscard]] Value read() const { return read_at(address); }
    void write(const Value& value) const { write_at(address, value); }
};

/// A std::vector, with the type of its elements erased.
struct ListType {
    std::size_t (*size)(const void* vector);
    void (*reset)(void* vector, std::size_t size);  ///< Sets it to that many blank elements.
    void* (*element)(void* vector, std::size_t index);
    const void* blank;                 ///< An element with its initial values.
    std::vector<Leaf> element_leaves;  ///< The leaves of `blank`.

    /// The address of one of the `element_leaves` in an element of `vector`.
    [[nodiscard]] void* locate(void* vector, std::size_t index, const Leaf& leaf) const {
        return static_cast<char*>(element(vector, index)) +
               (static_cast<const char*>(leaf.address) - static_cast<const char*>(blank));
    }
};

template <class T>
concept HasOutsideFields = requires { FieldsOf<T>::fields(); };

template <class T>
concept HasFields = HasOutsideFields<T> || requires { T::fields(); };

template <HasFields T>
constexpr auto fields_of() {
    if constexpr (HasOutsideFields<T>) {
        return FieldsOf<T>::fields();
    } else {
        return T::fields();
    }
}

struct Anything {
    template <class T>
    operator T() const;  // NOLINT(*-explicit-*): it stands in for any member.
};

/// The number of members of an aggregate: the most initialisers that it takes.
template <class T, class... Initialisers>
consteval std::size_t member_count() {
    if constexpr (requires { T{Initialisers{}..., Anything{}}; }) {
        return member_count<T, Initialisers..., Anything>();
    } else {
        return sizeof...(Initialisers);
    }
}

/// The initialisers that a member takes in `member_count`: one for each element of a plain array.
template <class Owner, class Member>
consteval std::size_t initialiser_count(Field<Owner, Member> /*field*/) {
    if constexpr (std::is_array_v<Member>) {
        return std::extent_v<Member> *
               initialiser_count(Field<Owner, std::remove_extent_t<Member>>{});
    } else {
        return 1;
    }
}

/// The most bytes that a member can take up in a `T`, with the padding after it.
template <class T, class Owner, class Member>
consteval std::size_t padded_size(Field<Owner, Member> /*field*/) {
    return (sizeof(Member) + alignof(T) - 1) / alignof(T) * alignof(T);
}

template <class T, class... All>
consteval bool lists_every_member(std::tuple<All...> /*fields*/) {
    if constexpr (HasOutsideFields<T>) {
        // Constructors and unions hide the number of members, so only the size can tell.
        return (std::size_t{0} + ... + padded_size<T>(All{})) >= sizeof(T);
    } else {
        return member_count<T>() == (std::size_t{0} + ... + initialiser_count(All{}));
    }
}

/// Whether no two entries of a list share a name or a member.
template <class... Fields>
constexpr bool all_distinct(const Fields&... fields) {
    [[maybe_unused]] const auto clashes = [&](const auto& a) {
        const auto clash = [&a](const auto& b) {
            if constexpr (std::is_same_v<decltype(a.member), decltype(b.member)>) {
                return a.member == b.member || a.name == b.name;
            } else {
                return a.name == b.name;
            }
        };
        return (0 + ... + (clash(fields) ? 1 : 0));
    };
    return ((clashes(fields) == 1) && ...);
}

template <class T>
constexpr LeafKind kind_of() {
    static_assert(
        !std::is_same_v<T, char> && !std::is_same_v<T, wchar_t> && !std::is_same_v<T, long double>,
        "this type differs between platforms; use a sized integer, float or double");
    if constexpr (std::is_enum_v<T>) {
        return kind_of<std::underlying_type_t<T>>();
    } else if constexpr (std::is_same_v<T, bool>) {
        return LeafKind::flag;
    } else if constexpr (std::is_floating_point_v<T>) {
        return LeafKind::real;
    } else {
        return std::is_signed_v<T> ? LeafKind::signed_integer : LeafKind::unsigned_integer;
    }
}

std::string join_path(std::string_view path, std::string_view name);

/// `x`, `y`, `z` and `w` for a short vector, and `mRC` for row R and column C of anything else.
std::string element_name(std::size_t row, std::size_t column, bool is_short_vector);

template <class T>
void walk(T& object, const std::string& path, const FieldNotes& notes, std::vector<Leaf>& leaves);

/// Throws Error if the numbers of two new objects differ, which shows a member without an initial
/// value.
void require_same_numbers(const std::vector<Leaf>& a, const std::vector<Leaf>& b);

/// Fills memory where the compiler cannot see it, so that the stores are not dropped as dead.
void soil(void* memory, std::size_t size, std::uint8_t byte);

/// Eigen's types start with whatever was in memory, which would make hashes differ between runs.
template <class T>
bool require_initial_values() {
    struct Sample {
        explicit Sample(std::uint8_t byte) {
            soil(&storage, sizeof storage, byte);
            object = new (&storage) T;  // With braces, some builds would clear it.
        }
        Sample(const Sample&) = delete;
        Sample& operator=(const Sample&) = delete;
        ~Sample() { object->~T(); }

        struct alignas(T) {
            char bytes[sizeof(T)];  // NOLINT(modernize-avoid-c-arrays): raw storage.
        } storage;
        T* object;
    };
    std::vector<Leaf> a;
    std::vector<Leaf> b;
    const auto first = std::make_unique<Sample>(0x11);
    const auto second = std::make_unique<Sample>(0x22);
    walk(*first->object, "", {}, a);
    walk(*second->object, "", {}, b);
    require_same_numbers(a, b);
    return true;
}

template <class T>
T blank_element() {
    if constexpr (HasOutsideFields<T>) {
        T blank{};
        std::vector<Leaf> leaves;
        walk(blank, "", {}, leaves);
        for (const Leaf& leaf : leaves) {
            soil(leaf.address, leaf.size, 0);
        }
        return blank;
    } else if constexpr (requires { T::Zero(); }) {
        return T::Zero();
    } else if constexpr (requires { T::Identity(); }) {
        return T::Identity();
    } else if constexpr (std::is_trivially_default_constructible_v<T>) {
        return T{};
    } else {
        [[maybe_unused]] static const bool checked = require_initial_values<T>();
        return T{};
    }
}

template <class Element>
const ListType* list_type() {
    static_assert(!std::is_same_v<Element, bool>,
                  "std::vector<bool> holds no bools; use std::uint8_t");
    using Vector = std::vector<Element>;
    static auto blank = blank_element<Element>();
    static const ListType type = [] {
        ListType made{[](const void* vector) { return static_cast<const Vector*>(vector)->size(); },
                      [](void* vector, std::size_t size) {
                          static_cast<Vector*>(vector)->assign(size, blank);
                      },
                      [](void* vector, std::size_t index) -> void* {
                          return static_cast<Vector*>(vector)->data() + index;
                      },
                      &blank,
                      {}};
        walk(blank, "", {}, made.element_leaves);
        return made;
    }();
    return &type;
}

template <class T>
inline constexpr bool is_vector = false;

template <class Element>
inline constexpr bool is_vector<std::vector<Element>> = true;

template <class T>
void walk_fields(T& object, const std::string& path, const FieldNotes& outer,
                 std::vector<Leaf>& leaves) {
    static_assert(std::is_aggregate_v<T> || HasOutsideFields<T>,
                  "a struct with fields() must have no constructors");
    static_assert(lists_every_member<T>(fields_of<T>()),
                  "a member is missing from fields(); list every member of the struct there");
    static_assert(std::apply([](auto... all) { return all_distinct(all...); }, fields_of<T>()),
                  "fields() lists a member or a name twice");
    [[maybe_unused]] const auto walk_field = [&](const auto& entry) {
        FieldNotes notes = entry.notes;
        notes.hidden = notes.hidden || outer.hidden;
        if (notes.meaning.empty()) {
            notes.meaning = outer.meaning;
        }
        walk(object.*entry.member, join_path(path, entry.name), notes, leaves);
    };
    std::apply([&](const auto&... all) { (walk_field(all), ...); }, fields_of<T>());
}

template <class T>
void walk(T& object, const std::string& path, const FieldNotes& notes, std::vector<Leaf>& leaves) {
    if constexpr (std::is_same_v<T, Grid>) {
        leaves.push_back({{path, notes, LeafKind::grid, 0}, &object});
    } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
        leaves.push_back({{path, notes, kind_of<T>(), sizeof(T)}, &object});
    } else if constexpr (HasOutsideFields<T>) {
        walk_fields(object, path, notes, leaves);
    } else if constexpr (requires { T::RowsAtCompileTime; }) {
        // Eigen is recognised by its shape, which spares other models its headers.
        static_assert(T::SizeAtCompileTime > 0, "an Eigen field must have a fixed size");
        constexpr std::size_t rows = T::RowsAtCompileTime;
        constexpr std::size_t columns = T::ColsAtCompileTime;
        for (std::uint32_t i = 0; i < rows * columns; ++i) {
            const std::string name =
                element_name(i / columns, i % columns, columns == 1 && rows <= 4);
            walk(object(i / columns, i % columns), join_path(path, name), notes, leaves);
        }
    } else if constexpr (requires { object.coeffs(); }) {
        walk(object.coeffs(), path, notes, leaves);
    } else if constexpr (is_vector<T>) {
        leaves.push_back(
            {{path, notes, LeafKind::list, 0, list_type<typename T::value_type>()}, &object});
    } else if constexpr (std::is_array_v<T> ||
                         // NOLINTNEXTLINE(modernize-type-traits): _v is a hard error for others.
                         requires { object.data() + std::tuple_size<T>::value; }) {
        for (std::size_t i = 0; i < std::size(object); ++i) {
            walk(object[i], join_path(path, std::to_string(i)), notes, leaves);
        }
    } else {
        static_assert(HasFields<T>,
                      "give this type a `static constexpr auto fields()`, or specialise FieldsOf "
                      "for it; a model whose State has neither needs `View view(const State&)`");
        walk_fields(object, path, notes, leaves);
    }
}

/// The leaves of `object`, in the order of its lists.
template <class T>
std::vector<Leaf> leaves_of(T& object) {
    constexpr std::size_t usual_most = 64;
    std::vector<Leaf> leaves;
    leaves.reserve(usual_most);
    walk(object, "", {}, leaves);
    return leaves;
}

}  // namespace ticktape::detail
