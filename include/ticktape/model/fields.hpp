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
// Columns, parameters, hashes, snapshots and the `models` listing all come from one walk over that
// list. A member may be a bool, a sized integer, an enum, a float, a double, a fixed-size Eigen
// vector, matrix or quaternion, a struct with a list of its own, or an array of any of these. A
// state may also hold a std::vector of them, and a Grid. Give every member an initial value.
#pragma once

#include <cstdint>
#include <limits>
#include <string_view>
#include <tuple>

namespace ticktape {
namespace detail {

/// What a list says about a field, besides its name. The members of a field inherit `meaning` and
/// `hidden`.
struct FieldNotes {
    std::string_view meaning;
    bool hidden = false;
    std::uint32_t shown = 4;  ///< Elements of a vector that are among the default columns.
    double least = -std::numeric_limits<double>::infinity();
    double most = std::numeric_limits<double>::infinity();
    std::string_view id{};  ///< For a vector of entities: the field of an element that names it.
};

}  // namespace detail

/// One entry of a field list, as `field` makes it. Its functions return a changed copy.
template <class Owner, class Member>
struct Field {
    std::string_view name;
    Member Owner::*member;
    detail::FieldNotes notes;

    /// State that is left out of the default columns. It can be asked for, and it is hashed.
    [[nodiscard]] constexpr Field hidden() const {
        Field copy = *this;
        copy.notes.hidden = true;
        return copy;
    }

    /// A vector whose first `count` elements are among the default columns.
    [[nodiscard]] constexpr Field showing(std::uint32_t count) const {
        Field copy = *this;
        copy.notes.shown = count;
        return copy;
    }

    /// A vector whose elements are entities. A trace has a row for each, however many there are.
    /// `id` names an integer in the elements' field list. No two elements may have the same id.
    [[nodiscard]] constexpr Field by_id(std::string_view id) const {
        Field copy = *this;
        copy.notes.id = id;
        return copy;
    }

    /// A parameter that users may only set from `least` to `most`.
    [[nodiscard]] constexpr Field within(double least, double most) const {
        Field copy = *this;
        copy.notes.least = least;
        copy.notes.most = most;
        return copy;
    }

    /// A parameter that users may not set below `least`.
    [[nodiscard]] constexpr Field at_least(double least) const { return within(least, notes.most); }
};

/// Names a member. `meaning` is shown by `ticktape models`; give the unit in it.
template <class Owner, class Member>
constexpr Field<Owner, Member> field(std::string_view name, Member Owner::*member,
                                     std::string_view meaning = {}) {
    return {name, member, {meaning}};
}

/// Specialise `FieldsOf` to give another library's type a list:
///
///     template <>
///     struct ticktape::FieldsOf<b2Vec2> {
///         static constexpr auto fields() {
///             return std::tuple{field("x", &b2Vec2::x), field("y", &b2Vec2::y)};
///         }
///     };
///
/// A type that gets its list this way may have constructors. As a new element of a vector, it is
/// all zeros.
template <class T>
struct FieldsOf {};

}  // namespace ticktape
