// What a model is written with. docs/reference/library.md lists all that a model may offer.
//
// A model is a class with at least
//
//     static constexpr ModelInfo info;
//     struct Params;                              // constant; has fields()
//     struct State;                               // all that carries over; has fields()
//     Model(const Params&, const Context&);       // or just those two members, in that order
//     void step(State&, const Input&);
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include <ticktape/appearance.hpp>
#include <ticktape/detail/hooks.hpp>
#include <ticktape/detail/leaves.hpp>
#include <ticktape/error.hpp>
#include <ticktape/input/input.hpp>
#include <ticktape/math/environment.hpp>
#include <ticktape/model/fields.hpp>
#include <ticktape/table/column.hpp>
#include <ticktape/wireworld/engine_options.hpp>
#include <ticktape/wireworld/window.hpp>

namespace ticktape {

class Scene;

/// Some input that a model reads, and what it does.
struct Control {
    /// Key names, `mouse`, `wheel`, `axis.NAME` or `action.NAME`, separated by spaces. A prefix
    /// like `p2.` makes one a further player's.
    std::string_view inputs;
    std::string_view effect;  ///< A few words for `ticktape models`.
};

struct ModelInfo {
    std::string_view name;                ///< What `--model` takes.
    std::string_view summary;             ///< One line for `ticktape models`.
    std::span<const Control> controls{};  ///< What `fuzz` plays with.
    bool shows_hash = false;              ///< Whether `hash` is among the default columns.
    bool takes_scene = false;             ///< Whether the model uses `Context::scene`.
    bool takes_dt = false;  ///< Whether its step goes by `Context::dt_of`, so ticks may be uneven.
};

/// A named set of parameters.
template <class Params>
struct Preset {
    std::string_view name;     ///< What `--preset` takes.
    std::string_view meaning;  ///< A few words for `ticktape models`.
    Params params;
};

/// What a run gives a model besides its parameters.
struct Context {
    float dt = 1.0F / 60;                ///< Seconds per tick.
    EngineOptions engine;                ///< For `make_engine`, if the state has a grid.
    std::shared_ptr<const Scene> scene;  ///< Null if none was given.

    /// Says what is wrong with where the player starts. It is a warning, and for a search a doubt.
    std::function<void(std::string_view fault)> warn_of_start = [](std::string_view) {};

    /// Seconds that the tick with this input lasts, which may be 0.
    [[nodiscard]] float dt_of(const Input& input) const { return input.dt.value_or(dt); }
};

/// Something that should hold in every state. It becomes the column `invariant.NAME`, which is 1 or
/// 0.
struct Invariant {
    std::string_view name;
    std::string_view meaning;     ///< A few words for `ticktape models`.
    std::function<bool()> holds;  ///< Judges the present state.
    bool needs_scene = false;     ///< Whether it can only break among solids.
};

namespace detail {

/// One parameter and its value.
struct Setting : LeafInfo {
    Value value;
};

using Settings = std::vector<Setting>;

/// A model and a state of it, with their types erased.
class Simulation {
public:
    virtual ~Simulation() = default;

    /// Takes the state to tick 0. A starting grid goes into the state before this.
    virtual void start() = 0;

    /// Runs `ticks` ticks, all with the same input.
    virtual void step(const Input& input, std::uint64_t ticks) = 0;

    /// Whether the model has an `advance`.
    [[nodiscard]] virtual bool can_leap() const = 0;

    /// The leaves of the state, or of its view if it is opaque.
    [[nodiscard]] virtual std::vector<Leaf> state() = 0;

    /// The leaves of a `State{}`, which hashes are relative to.
    [[nodiscard]] virtual std::vector<Leaf> blank_state() = 0;

    [[nodiscard]] virtual std::vector<Column> computed_columns() = 0;
    [[nodiscard]] virtual std::optional<Window> window() = 0;

    [[nodiscard]] virtual Appearance appearance() = 0;
    [[nodiscard]] virtual bool is_opaque() const = 0;
    [[nodiscard]] virtual bool can_save() const = 0;

    // These two are for an opaque state that can be saved. Loading takes the place of `start`.
    [[nodiscard]] virtual std::string save_bytes() = 0;
    virtual void load_bytes(std::string_view bytes) = 0;
};

/// What ticktape needs of a kind of model in order to run it.
struct ModelFactory : ModelInfo {
    std::vector<Preset<Settings>> presets;  ///< Never empty.

    /// `settings` must be those of a preset, with any values changed. Throws Error.
    std::unique_ptr<Simulation> (*create)(const Settings& settings,
                                          const Context& context) = nullptr;
};

Column column_of(const Invariant& invariant);
Settings read_settings(std::span<const Leaf> params);
void write_settings(const Settings& settings, std::span<const Leaf> params);

template <class Model>
class SimulationOf final : public Simulation {
public:
    SimulationOf(const typename Model::Params& params, const Context& context)
        : model_(params, context) {}

    void start() override {
        if constexpr (HasStart<Model>) {
            model_.start(state_);
        }
        refresh_view();
    }

    void step(const Input& input, std::uint64_t ticks) override {
        if constexpr (HasAdvance<Model>) {
            if (input.idle() && !input.dt) {
                model_.advance(state_, std::exchange(ticks, 0));
            }
        }
        for (; ticks > 0; --ticks) {
            model_.step(state_, input);
        }
        refresh_view();
    }

    [[nodiscard]] bool can_leap() const override { return HasAdvance<Model>; }

    std::vector<Leaf> state() override { return leaves_; }
    std::vector<Leaf> blank_state() override { return leaves_of(blank_); }

    std::vector<Column> computed_columns() override {
        std::vector<Column> columns;
        if constexpr (HasColumns<Model>) {
            columns = model_.columns(state_);
        }
        if constexpr (HasInvariants<Model>) {
            for (const Invariant& invariant : model_.invariants(state_)) {
                columns.push_back(column_of(invariant));
            }
        }
        return columns;
    }

    std::optional<Window> window() override {
        if constexpr (HasWindow<Model>) {
            return model_.window(state_);
        } else {
            return std::nullopt;
        }
    }

    Appearance appearance() override {
        if constexpr (HasAppearance<Model>) {
            return model_.appearance();
        } else {
            return {};
        }
    }

    [[nodiscard]] bool is_opaque() const override { return IsOpaque<Model>; }
    [[nodiscard]] bool can_save() const override { return !IsOpaque<Model> || SavesBytes<Model>; }

    std::string save_bytes() override {
        if constexpr (SavesBytes<Model>) {
            return model_.save(std::as_const(state_));
        } else {
            return {};
        }
    }

    void load_bytes([[maybe_unused]] std::string_view bytes) override {
        if constexpr (SavesBytes<Model>) {
            start();
            model_.load(state_, bytes);
            refresh_view();
        }
    }

private:
    struct NoView {};

    Shown<Model>& shown() {
        if constexpr (IsOpaque<Model>) {
            return view_;
        } else {
            return state_;
        }
    }

    void refresh_view() {
        if constexpr (IsOpaque<Model>) {
            view_ = model_.view(std::as_const(state_));
        }
    }

    Model model_;
    typename Model::State state_{};
    std::conditional_t<IsOpaque<Model>, Shown<Model>, NoView> view_{};
    Shown<Model> blank_{};
    std::vector<Leaf> leaves_ = leaves_of(shown());
};

}  // namespace detail

/// A kind of model, with its types erased. It has the members of `ModelInfo`, and `describe` makes
/// one.
struct ModelType : detail::ModelFactory {};

/// `Model`, for the list that `run_command_line` takes. Throws Error if a parameter has no fixed
/// size.
template <class Model>
ModelType describe() {
    detail::require_sound_hooks<Model>();
    using Params = typename Model::Params;
    std::vector<Preset<Params>> presets{{"default", "", {}}};
    if constexpr (detail::HasPresets<Model>) {
        presets = Model::presets();
    }
    ModelType type{{Model::info, {}}};
    for (Preset<Params>& preset : presets) {
        type.presets.push_back(
            {preset.name, preset.meaning, detail::read_settings(detail::leaves_of(preset.params))});
    }
    type.create = [](const detail::Settings& settings,
                     const Context& context) -> std::unique_ptr<detail::Simulation> {
        [[maybe_unused]] static const bool checked =
            detail::require_initial_values<Params>() &&
            detail::require_initial_values<detail::Shown<Model>>();
        Params params{};
        detail::write_settings(settings, detail::leaves_of(params));
        return std::make_unique<detail::SimulationOf<Model>>(params, context);
    };
    return type;
}

/// The models that come with ticktape.
std::vector<ModelType> builtin_models();

}  // namespace ticktape
