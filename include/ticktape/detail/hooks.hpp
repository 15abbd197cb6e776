// Telling a model that lacks a hook from one that has it with the wrong signature.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include <ticktape/appearance.hpp>
#include <ticktape/detail/leaves.hpp>

namespace ticktape::detail {

/// Whether `Pointer`, the type of `&Model::name`, points to a function and not to a variable.
template <class Pointer>
concept FunctionPointer = std::is_member_function_pointer_v<Pointer> ||
                          std::is_function_v<std::remove_pointer_t<Pointer>>;

template <class Result, class Owner, class First, class... Rest>
std::type_identity<First> first_parameter(Result (Owner::*)(First, Rest...));
template <class Result, class Owner, class First, class... Rest>
std::type_identity<First> first_parameter(Result (Owner::*)(First, Rest...) const);
template <class Result, class First, class... Rest>
std::type_identity<First> first_parameter(Result (*)(First, Rest...));

/// Whether a function takes the state by value, and so would change only its own copy.
template <class Pointer>
concept CopiesItsState = std::is_class_v<typename decltype(first_parameter(Pointer{}))::type>;

template <class Model>
concept HasStart = requires(Model model, typename Model::State state) { model.start(state); };
template <class Model>
concept HasAdvance =
    requires(Model model, typename Model::State state) { model.advance(state, std::uint64_t{}); };
template <class Model>
concept HasColumns = requires(Model model, typename Model::State state) { model.columns(state); };
template <class Model>
concept HasInvariants =
    requires(Model model, typename Model::State state) { model.invariants(state); };
template <class Model>
concept HasWindow = requires(Model model, typename Model::State state) { model.window(state); };
template <class Model>
concept HasAppearance = requires(Model model) {
    { model.appearance() } -> std::same_as<Appearance>;
};
template <class Model>
concept HasPresets = requires { Model::presets(); };

template <class Model>
using ViewOf = std::remove_cvref_t<decltype(std::declval<Model&>().view(
    std::declval<const typename Model::State&>()))>;

template <class Model>
concept IsOpaque = !HasFields<typename Model::State> && HasFields<ViewOf<Model>>;

template <class Model>
concept SavesBytes = IsOpaque<Model> && requires(Model model, typename Model::State state) {
    std::string(model.save(std::as_const(state)));
    model.load(state, std::string_view());
};

template <class Model>
struct ShownType : std::type_identity<typename Model::State> {};
template <IsOpaque Model>
struct ShownType<Model> : std::type_identity<ViewOf<Model>> {};

/// The struct that gives the columns and hashes: the state, or its view if it is opaque.
template <class Model>
using Shown = typename ShownType<Model>::type;

/// A public function that has a hook's name has to be that hook. Variables and private functions
/// may have any name.
template <class Model>
consteval void require_sound_hooks() {
    static_assert(
        HasStart<Model> || !requires { requires FunctionPointer<decltype(&Model::start)>; },
        "the hook has the wrong signature; write `void start(State&)`");
    static_assert(
        HasAdvance<Model> || !requires { requires FunctionPointer<decltype(&Model::advance)>; },
        "the hook has the wrong signature; write `void advance(State&, std::uint64_t)`");
    static_assert(
        HasColumns<Model> || !requires { requires FunctionPointer<decltype(&Model::columns)>; },
        "the hook has the wrong signature; write `columns(const State&)`");
    static_assert(
        HasInvariants<Model> || !requires {
            requires FunctionPointer<decltype(&Model::invariants)>;
        }, "the hook has the wrong signature; write `invariants(const State&)`");
    static_assert(
        HasWindow<Model> || !requires { requires FunctionPointer<decltype(&Model::window)>; },
        "the hook has the wrong signature; write `Window window(const State&)`");
    static_assert(
        HasAppearance<Model> || !requires {
            requires FunctionPointer<decltype(&Model::appearance)>;
        }, "the hook has the wrong signature; write `Appearance appearance()`");
    static_assert(
        HasPresets<Model> || !requires { requires FunctionPointer<decltype(&Model::presets)>; },
        "the hook has the wrong signature; make `presets()` static");

    if constexpr (IsOpaque<Model>) {
        constexpr bool has_either = requires { &Model::save; } || requires { &Model::load; };
        static_assert(
            (SavesBytes<Model> || !has_either) &&
                !requires { requires CopiesItsState<decltype(&Model::load)>; },
            "the hook has the wrong signature; write both `std::string save(const State&)` and "
            "`void load(State&, std::string_view)`");
    }

    // What a hook changes in a copy of the state is lost, and columns that read from a copy would
    // dangle.
    static_assert(
        !requires { requires CopiesItsState<decltype(&Model::step)>; } &&
            !requires { requires CopiesItsState<decltype(&Model::start)>; } &&
            !requires { requires CopiesItsState<decltype(&Model::advance)>; } &&
            !requires { requires CopiesItsState<decltype(&Model::columns)>; } &&
            !requires { requires CopiesItsState<decltype(&Model::invariants)>; },
        "the hook has the wrong signature; take the State by reference");
}

}  // namespace ticktape::detail
