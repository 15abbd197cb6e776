#include "sim/model/settings.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>
#include <string_view>

#include <fmt/format.h>

#include <ticktape/error.hpp>

#include "base/parse.hpp"
#include "base/spell.hpp"
#include "base/text.hpp"

namespace ticktape {
namespace {

/// Infinity is allowed only for a parameter that is infinite in its preset, since only then is the
/// model made for it.
template <class Real>
Real read_real(const Setting& setting, std::string_view text, std::string_view what) {
    if (const Real now = std::get<Real>(setting.value);
        std::isinf(now) && equal_ignoring_case(text, spelled(now))) {
        return now;
    }
    return read_finite<Real>(text, what);
}

Value read_value(const Setting& leaf, std::string_view text) {
    const std::string what = "parameter " + leaf.name;
    double least = leaf.notes.least;
    double most = leaf.notes.most;
    // The limits are compared in the value's own precision, so that a limit itself is allowed.
    const auto checked = [&]<class Number>(Number number) -> Value {
        using Real = std::conditional_t<std::is_same_v<Number, float>, float, double>;
        if (static_cast<Real>(number) < static_cast<Real>(least) ||
            static_cast<Real>(number) > static_cast<Real>(most)) {
            throw Error(fmt::format("{} is {}", what, text),
                        std::isinf(most) ? fmt::format("it must be at least {}", least)
                                         : fmt::format("it must be from {} to {}", least, most));
        }
        return number;
    };
    if (leaf.kind == LeafKind::flag) {
        return std::uint64_t{read_flag(text, what) ? 1U : 0U};
    }
    if (leaf.kind == LeafKind::real) {
        return leaf.size == sizeof(float) ? checked(read_real<float>(leaf, text, what))
                                          : checked(read_real<double>(leaf, text, what));
    }
    const bool is_signed = leaf.kind == LeafKind::signed_integer;
    const auto half_range = static_cast<double>(std::uint64_t{1} << (8 * leaf.size - 1));
    least = std::max(least, is_signed ? -half_range : 0);
    most = std::min(most, (is_signed ? half_range : 2 * half_range) - 1);
    return is_signed ? checked(read_integer(text, what)) : checked(read_word(text, what));
}

}  // namespace

const ModelType& find_model(std::span<const ModelType> models, std::string_view name) {
    if (const ModelType* model = find_named(models, name)) {
        return *model;
    }
    throw Error("unknown model " + quote(name), suggest(name, names_of(models)));
}

const Preset<Settings>& find_preset(const ModelType& model, std::string_view name) {
    if (const auto* preset = find_named(model.presets, name)) {
        return *preset;
    }
    throw Error(fmt::format("model {} has no preset {}", model.name, quote(name)),
                suggest(name, names_of(model.presets)));
}

void assign(Settings& settings, std::string_view name, std::string_view text) {
    if (Setting* setting = find_named(settings, name)) {
        setting->value = read_value(*setting, text);
        return;
    }
    std::vector<Setting*> parts;
    for (Setting& setting : settings) {
        if (starts_with_ignoring_case(setting.name, fmt::format("{}.", name))) {
            parts.push_back(&setting);
        }
    }
    if (parts.empty()) {
        throw Error("unknown parameter " + quote(name),
                    suggest(name, names_of(settings), "`ticktape models NAME` lists them"));
    }
    const std::vector<std::string_view> values = split(text, ',');
    if (values.size() != parts.size()) {
        throw Error(fmt::format("parameter {} has {} parts but got {}", name, parts.size(),
                                count_of(values.size(), "value")),
                    fmt::format("separate them by commas, or set one part, such as {}",
                                parts.front()->name));
    }
    for (std::size_t i = 0; i < parts.size(); ++i) {
        parts[i]->value = read_value(*parts[i], values[i]);
    }
}

Settings detail::read_settings(std::span<const Leaf> params) {
    Settings settings;
    for (const Leaf& leaf : params) {
        if (!leaf.is_number()) {
            throw Error(fmt::format("the parameter '{}' has no fixed size", leaf.name),
                        "make it a std::array");
        }
        settings.push_back({static_cast<const LeafInfo&>(leaf), leaf.read()});
    }
    return settings;
}

void detail::write_settings(const Settings& settings, std::span<const Leaf> params) {
    assert(settings.size() == params.size());
    for (std::size_t i = 0; i < params.size(); ++i) {
        params[i].write(settings[i].value);
    }
}

}  // namespace ticktape
