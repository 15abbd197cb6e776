// The interface between a model and everything that runs it.
//
// A model is a class with
//
//     static constexpr ModelInfo info;
//     struct Params;                              // constant; has fields()
//     struct State;                               // all that carries over; has fields()
//     Model(const Params&, const Context&);       // or just those two members, in that order
//     void step(State&, const Input&);
//
// and, if it likes,
//
//     static std::vector<Preset<Params>> presets();    // the first is the default
//     void start(State&);                              // from State{} to tick 0
//     void advance(State&, std::uint64_t ticks);       // that many steps without input, but faster
//     std::vector<Column> columns(const State&);       // values worked out on demand
//     std::vector<Invariant> invariants(const State&); // for expectations and `fuzz`
//     Window window(const State&);                     // what `plot` draws in place of the grid
//
// A public function of one of those names with another signature does not compile. For the
// player page and glTF, a model may also have
//
//     Appearance appearance();                         // its handedness, body and field of view
//
// A State without fields() is opaque, and may hold anything, such as a physics engine's world. Its
// model has the first of these, and the other two if it is to have snapshots:
//
//     View view(const State&);                         // a struct with fields(), to trace and hash
//     std::string save(const State&);
//     void load(State&, std::string_view bytes);       // after `start`; throws Error
//
// The constructor throws Error on impossible parameters. A snapshot is resumed in a new model
// object without `start`. That object may hold caches, but nothing that changes a result. A step
// must touch no clock, file, global or platform maths function.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include <ticktape/appearance.hpp>
#include <ticktape/error.hpp>
#include <ticktape/input/input.hpp>
#include <ticktape/math/environment.hpp>
#include <ticktape/model/column.hpp>
#include <ticktape/model/hooks.hpp>
#include <ticktape/wireworld/engine_options.hpp>
#include <ticktape/wireworld/window.hpp>

namespace ticktape {

class Scene;

struct Control {
    /// Key names, `mouse`, `wheel`, `axis.NAME` or `action.NAME`, separated by spaces. A prefix
    /// like `p2.` makes one a further player's.
    std::string_view inputs;
    std::string_view effect;
};

struct ModelInfo {
    std::string_view name;
    std::string_view summary;
    std::span<const Control> controls{};  ///< What `fuzz` plays with.
    bool shows_hash = false;              ///< Whether `hash` is among the default columns.
    bool takes_scene = false;
    bool takes_dt = false;  ///< Whether its step goes by `Context::dt_of`, so ticks may be uneven.
};

template <class Params>
struct Preset {
    std::string_view name;
    std::string_view meaning;
    Params params;
};

/// What a run gives a model besides its parameters.
struct Context {
    float dt = 1.0F / 60;  ///< Seconds per tick.
    EngineOptions engine;
    std::shared_ptr<const Scene> scene;  ///< Null if none was given.

    /// Seconds that the tick with this input lasts, which may be 0.
    [[nodiscard]] float dt_of(const Input& input) const { return input.dt.value_or(dt); }
};

/// Something that should hold in every state. It becomes the column `invariant.NAME`, which is 1 or
/// 0.
struct Invariant {
    std::string_view name;
    std::string_view meaning;
    std::function<bool()> holds;
    bool needs_scene = false;  ///< Whether it can only break among solids.
};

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

    /// Of an opaque state, those of its view.
    [[nodiscard]] virtual std::vector<Leaf> state() = 0;

    /// The leaves of a `State{}`, which hashes are relative to.
    [[nodiscard]] virtual std::vector<Leaf> blank_state() = 0;

    [[nodiscard]] virtual std::vector<Column> computed_columns() = 0;
    [[nodiscard]] virtual std::optional<Window> window() = 0;

    [[nodiscard]] virtual Appearance appearance() { return {}; }
    [[nodiscard]] virtual bool is_opaque() const { return false; }
    [[nodiscard]] virtual bool can_save() const { return true; }

    // These are for an opaque state that can be saved. Loading takes the place of `start`.
    [[nodiscard]] virtual std::string save_bytes() { return {}; }
    virtual void load_bytes(std::string_view /*bytes*/) {}
};

/// A kind of model, with its types erased. `describe` makes one.
struct ModelType : ModelInfo {
    std::vector<Preset<Settings>> presets;  ///< Never empty.

    /// `settings` must be those of a preset, with any values changed. Throws Error.
    std::unique_ptr<Simulation> (*create)(const Settings& settings, const Context& context);
};

namespace detail {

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

/// Throws Error if a parameter has no fixed size.
template <class Model>
ModelType describe() {
    detail::require_sound_hooks<Model>();
    using Params = typename Model::Params;
    std::vector<Preset<Params>> presets{{"default", "", {}}};
    if constexpr (detail::HasPresets<Model>) {
        presets = Model::presets();
    }
    ModelType type{Model::info, {}, nullptr};
    for (Preset<Params>& preset : presets) {
        type.presets.push_back(
            {preset.name, preset.meaning, detail::read_settings(leaves_of(preset.params))});
    }
    type.create = [](const Settings& settings,
                     const Context& context) -> std::unique_ptr<Simulation> {
        [[maybe_unused]] static const bool checked =
            detail::require_initial_values<Params>() &&
            detail::require_initial_values<detail::Shown<Model>>();
        Params params{};
        detail::write_settings(settings, leaves_of(params));
        return std::make_unique<detail::SimulationOf<Model>>(params, context);
    };
    return type;
}

/// The models that come with ticktape.
std::vector<ModelType> builtin_models();

}  // namespace ticktape
