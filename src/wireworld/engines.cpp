#include "wireworld/engines.hpp"

#include <ticktape/error.hpp>

#include "base/text.hpp"

namespace ticktape {
namespace {

struct EngineType {
    std::string_view name;
    std::unique_ptr<Engine> (*make)(const EngineOptions&);
};

constexpr auto engines = std::to_array<EngineType>({
    {"auto", make_dense_engine},
    {"plain", make_plain_engine},
    {"dense", make_dense_engine},
});

}  // namespace

std::unique_ptr<Engine> make_engine(const EngineOptions& options) {
    if (const EngineType* type = find_named(engines, options.name)) {
        return type->make(options);
    }
    throw Error("unknown engine " + quote(options.name), suggest(options.name, engine_names()));
}

std::vector<std::string_view> engine_names() {
    return names_of(engines);
}

}  // namespace ticktape
