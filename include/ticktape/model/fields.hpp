// Naming the members of a struct, once.
//
//     struct Body {
//         math::Vec3 position{0, 0, 0};
//         bool grounded = true;
//
//         static constexpr auto fields() {
//             return std::tuple{field("pos", &Body::position, "units"),
//                               field("grounded", &Body::grounded)};
//         }
//     };
//
// Columns, parameters, hashes and the `models` listing all come from one walk over that list. A
// member may be a bool, a sized integer, an enum, a float, a double, a fixed-size Eigen vector or
// matrix, a std::array, a Grid, or a struct with a list of its own.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <ticktape/value.hpp>
#include <tuple>
#include <type_traits>
#include <vector>

namespace ticktape {

class Grid;

/// What a list says about a field, besides its name. The members of a field inherit it.
struct FieldNotes {
    std::string_view meaning;
    bool hidden = false;
    double least = -std::numeric_limits<double>::infinity();
    double most = std::numeric_limits<double>::infinity();
};

template <class Owner, class Member>
struct Field {
    std::string_view name;
    Member Owner::*member;
    FieldNotes notes;

    /// State that is left out of the default columns. It can be asked for, and it is hashed.
    [[nodiscard]] constexpr Field hidden() const {
        Field copy = *this;
        copy.notes.hidden = true;
        return copy;
    }

    /// A parameter that users may only set from `least` to `most`.
    [[nodiscard]] constexpr Field within(double least, double most) const {
        Field copy = *this;
        copy.notes.least = least;
        copy.notes.most = most;
        return copy;
    }

    [[nodiscard]] constexpr Field at_least(double least) const { return within(least, notes.most); }
};

/// One entry of a field list. `meaning` is shown by `ticktape models`; give the unit in it.
template <class Owner, class Member>
constexpr Field<Owner, Member> field(std::string_view name, Member Owner::*member,
                                     std::string_view meaning = {}) {
    return {name, member, {meaning}};
}

enum class LeafKind : std::uint8_t { flag, signed_integer, unsigned_integer, real, grid };

/// A field that has no parts.
struct LeafInfo {
    std::string name;  ///< The path to it, joined by dots: `body.pos.x`.
    FieldNotes notes;
    LeafKind kind = LeafKind::flag;
    std::uint8_t size = 0;  ///< In bytes; 0 for a grid.
};

/// A leaf of one particular object, which must outlive it.
struct Leaf : LeafInfo {
    void* address = nullptr;

    /// Not for a grid.
    [[nodiscard]] Value read() const;

    /// `value` must be of the alternative that `read` returns, and within the leaf's range.
    void write(const Value& value) const;
};

namespace detail {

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

template <class T>
void walk_fields(T& object, const std::string& path, const FieldNotes& outer,
                 std::vector<Leaf>& leaves) {
    static_assert(std::is_aggregate_v<T>, "a struct with fields() must have no constructors");
    static_assert(member_count<T>() == std::tuple_size_v<decltype(T::fields())>,
                  "a member is missing from fields(); list every member of the struct there");
    static_assert(std::apply([](auto... all) { return all_distinct(all...); }, T::fields()),
                  "fields() lists a member or a name twice");
    [[maybe_unused]] const auto walk_field = [&](const auto& entry) {
        FieldNotes notes = entry.notes;
        notes.hidden = notes.hidden || outer.hidden;
        notes.meaning = notes.meaning.empty() ? outer.meaning : notes.meaning;
        walk(object.*entry.member, join_path(path, entry.name), notes, leaves);
    };
    std::apply([&](const auto&... all) { (walk_field(all), ...); }, T::fields());
}

template <class T>
void walk(T& object, const std::string& path, const FieldNotes& notes, std::vector<Leaf>& leaves) {
    if constexpr (std::is_same_v<T, Grid>) {
        leaves.push_back({{path, notes, LeafKind::grid, 0}, &object});
    } else if constexpr (std::is_arithmetic_v<T> || std::is_enum_v<T>) {
        leaves.push_back({{path, notes, kind_of<T>(), sizeof(T)}, &object});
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
    } else if constexpr (requires { object.data() + std::tuple_size<T>::value; }) {
        for (std::size_t i = 0; i < object.size(); ++i) {
            walk(object[i], join_path(path, std::to_string(i)), notes, leaves);
        }
    } else {
        static_assert(
            requires { T::fields(); }, "give this type a `static constexpr auto fields()`");
        walk_fields(object, path, notes, leaves);
    }
}

}  // namespace detail

/// The leaves of `object`, in the order of its lists.
template <class T>
std::vector<Leaf> leaves_of(T& object) {
    std::vector<Leaf> leaves;
    detail::walk(object, "", {}, leaves);
    return leaves;
}

}  // namespace ticktape
